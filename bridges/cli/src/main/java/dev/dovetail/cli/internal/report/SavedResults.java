package dev.dovetail.cli.internal.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.json.RunDocument;
import dev.dovetail.json.SnapshotJson;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.sparklog.internal.file.EventLog;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the command's arguments hold. A file's kind is told by its content, not by its name. */
final class SavedResults {
  private static final String SNAPSHOT_MAGIC = "DVST";
  private static final String DOCUMENT = "run.json";
  private static final long MAX_FILE_BYTES = 1L << 30;
  // A snapshot is parsed whole, and as JSON takes several times its size in heap.
  private static final long MAX_SNAPSHOT_BYTES = 128L << 20;

  /** A run, and where it came from. */
  record Run(String source, RunReport report) {}

  final List<Run> runs = new ArrayList<>();
  final List<Snapshot> snapshots = new ArrayList<>();
  final List<Path> filesRead = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final List<SparkReport> applications = new ArrayList<>();
  private final List<RankReport> looseRanks = new ArrayList<>();

  private SavedResults() {}

  static SavedResults of(Run run) {
    SavedResults results = new SavedResults();
    results.runs.add(run);
    return results;
  }

  /** Reads every path. Rank reports that are named one by one make one run together. */
  static SavedResults read(List<Path> paths) {
    SavedResults results = new SavedResults();
    for (Path path : paths) {
      try {
        if (Files.isDirectory(path)) {
          results.addFolder(path);
        } else {
          results.addFile(path);
        }
      } catch (IOException e) {
        throw new BadInput(ErrorText.describe(e), e);
      } catch (IllegalArgumentException e) {
        throw new BadInput(path + ": " + e.getMessage(), e);
      }
    }
    if (!results.looseRanks.isEmpty()) {
      try {
        results.runs.add(new Run("Rank reports", RunReport.of(results.looseRanks)));
      } catch (IllegalArgumentException e) {
        throw new BadInput(e.getMessage() + "; give each run a folder of its own", e);
      }
    }
    return results;
  }

  private void addFolder(Path folder) throws IOException {
    if (addRunFolder(folder)) {
      return;
    }
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "run-*")) {
      found.forEach(children::add);
    }
    children.sort(
        Comparator.comparing((Path child) -> child.toString().length()).thenComparing(c -> c));
    int before = runs.size();
    for (Path child : children) {
      if (Files.isDirectory(child) && !addRunFolder(child)) {
        warnings.add(child + " holds no result");
      }
    }
    if (runs.size() == before && !addEventLog(folder)) {
      throw new BadInput(
          folder
              + " holds no run.json, no rank-*.dvt, no run-* folder with them and no Spark event log");
    }
  }

  private boolean addRunFolder(Path folder) throws IOException {
    Path document = folder.resolve(DOCUMENT);
    List<Path> dumps = DumpFiles.list(folder);
    // A document that is older than a dump is left over from an earlier job.
    if (Files.exists(document) && (dumps.isEmpty() || !newer(dumps.get(0), document))) {
      checkSize(document, MAX_FILE_BYTES, "a file");
      filesRead.add(document);
      runs.add(new Run(folder.toString(), RunDocument.read(document)));
      return true;
    }
    if (dumps.isEmpty()) {
      return false;
    }
    RunReport run = RunReport.read(folder);
    filesRead.addAll(dumps);
    runs.add(new Run(folder.toString(), run));
    DumpFiles.leftOut(folder, run.ranks().size()).ifPresent(warnings::add);
    return true;
  }

  private boolean addEventLog(Path path) throws IOException {
    Optional<SparkReport> log = EventLog.read(path);
    if (log.isPresent()) {
      applications.add(log.get());
      try (Stream<Path> files = Files.walk(path, 2)) {
        files.forEach(filesRead::add);
      }
    }
    return log.isPresent();
  }

  private static boolean newer(Path a, Path b) throws IOException {
    return Files.getLastModifiedTime(a).compareTo(Files.getLastModifiedTime(b)) > 0;
  }

  private void addFile(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new BadInput(file + " is neither a file nor a folder; save it to a file first");
    }
    byte[] head;
    try (InputStream in = Files.newInputStream(file)) {
      head = in.readNBytes(256);
    }
    String start = new String(head, StandardCharsets.UTF_8).replace("\uFEFF", "");
    if (!RankCodec.recognises(head) && !start.startsWith(SNAPSHOT_MAGIC) && addEventLog(file)) {
      return;
    }
    checkSize(file, MAX_FILE_BYTES, "a file");
    filesRead.add(file);
    if (RankCodec.recognises(head)) {
      looseRanks.add(RankReport.read(file));
    } else if (start.startsWith(SNAPSHOT_MAGIC)) {
      checkSize(file, MAX_SNAPSHOT_BYTES, "a snapshot");
      snapshots.add(Snapshot.fromBytes(Files.readAllBytes(file)));
    } else if (!start.stripLeading().startsWith("{")) {
      throw new BadInput(
          file
              + (head.length == 0
                  ? " is empty"
                  : " is no run document, rank report, snapshot or Spark event log"));
    } else {
      switch (kindOfJson(file)) {
        case "statistics" -> {
          checkSize(file, MAX_SNAPSHOT_BYTES, "a snapshot");
          snapshots.add(SnapshotJson.fromJson(Files.readString(file).replaceFirst("^\uFEFF", "")));
        }
        case "application" ->
            throw new BadInput(
                file + " is a Spark document, which has no tasks; name the event log");
        default -> runs.add(new Run(file.toString(), RunDocument.read(file)));
      }
    }
  }

  private static void checkSize(Path file, long limitBytes, String what) throws IOException {
    if (Files.size(file) > limitBytes) {
      throw new BadInput(
          "%s is larger than the limit of %s for %s"
              .formatted(file, Sizes.format(limitBytes), what));
    }
  }

  /** Returns the first field that only one kind of document has, or an empty text. */
  private static String kindOfJson(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file);
        JsonParser parser = new JsonFactory().createParser(in)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String field = parser.currentName();
        if (List.of("statistics", "ranks", "application").contains(field)) {
          return field;
        }
        parser.nextToken();
        parser.skipChildren();
      }
      return "";
    } catch (JsonProcessingException e) {
      // Reading it as a run document will say where it is broken.
      return "";
    }
  }
}

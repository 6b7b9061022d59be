package dev.dovetail.sparklog.internal.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.xerial.snappy.SnappyError;

/**
 * The files of one application's event log, in order.
 *
 * @param notes what is missing of a rolling log
 */
record LogFiles(List<Path> files, List<String> notes) {
  /** Enough to get past the first line, if that is damaged. */
  private static final int SAMPLE_BYTES = 1 << 20;

  private static final Pattern EVENT =
      Pattern.compile("\"Event\"\\s*:\\s*\"(?:SparkListener|org\\.apache\\.spark\\.)");
  private static final Pattern ROLLED = Pattern.compile("events_(\\d{1,18})_.*");
  private static final int MAX_NAMED = 5;

  /**
   * Returns the log that a file is, or that a folder is or holds; without files if there is none.
   */
  static LogFiles find(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return new LogFiles(holdsEvents(path) ? List.of(path) : List.of(), List.of());
    }
    List<Path> children = children(path);
    if (children.size() == 1 && Files.isDirectory(children.get(0), LinkOption.NOFOLLOW_LINKS)) {
      return find(children.get(0));
    }
    Optional<Path> rolled = children.stream().filter(child -> index(child) >= 0).findFirst();
    List<Path> logs = new ArrayList<>(rolled.stream().toList());
    for (Path child : children) {
      if (Files.isDirectory(child)
          ? name(child).startsWith("eventlog_v2_")
          : index(child) < 0 && holdsEvents(child)) {
        logs.add(child);
      }
    }
    if (logs.size() > 1) {
      throw severalLogs(logs.stream().map(LogFiles::name).sorted().toList());
    }
    if (rolled.isPresent()) {
      return rolling(children);
    }
    return logs.isEmpty() ? new LogFiles(List.of(), List.of()) : find(logs.get(0));
  }

  private static IllegalArgumentException severalLogs(List<String> names) {
    return new IllegalArgumentException(
        "it holds %s Spark event logs; name one of %s%s"
            .formatted(
                names.size(),
                String.join(", ", names.subList(0, Math.min(MAX_NAMED, names.size()))),
                names.size() > MAX_NAMED ? ", ..." : ""));
  }

  private static LogFiles rolling(List<Path> children) {
    TreeMap<Long, Path> parts = new TreeMap<>();
    long compacted = 0;
    for (Path child : children) {
      long index = index(child);
      boolean compact = name(child).endsWith(".compact");
      compacted = compact ? Math.max(compacted, index) : compacted;
      Path other = index < 0 ? null : parts.putIfAbsent(index, child);
      if (other != null && compact) {
        parts.put(index, child);
      } else if (other != null) {
        throw severalLogs(List.of(name(other), name(child)));
      }
    }
    List<String> notes = new ArrayList<>();
    if (compacted > 0) {
      parts.headMap(compacted).clear();
      notes.add(
          "Spark compacted the log up to file "
              + compacted
              + ", which drops the queries that had ended.");
    }
    long expected = Math.max(1, compacted);
    for (long index : parts.keySet()) {
      if (index > expected) {
        notes.add(
            index == expected + 1
                ? "File %s of the rolling log is missing.".formatted(expected)
                : "Files %s to %s of the rolling log are missing.".formatted(expected, index - 1));
      }
      expected = index + 1;
    }
    return new LogFiles(List.copyOf(parts.values()), notes);
  }

  /** Returns the number of a rolling log's file, or -1. */
  static long index(Path file) {
    Matcher rolled = ROLLED.matcher(name(file));
    return rolled.matches() ? Long.parseLong(rolled.group(1)) : -1;
  }

  static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(child -> !name(child).startsWith(".")).sorted().toList();
    }
  }

  private static boolean holdsEvents(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    try (InputStream raw = Files.newInputStream(file)) {
      try (InputStream in = LogCodecs.decode(raw)) {
        Lines lines = new Lines(in);
        while (sample.size() < SAMPLE_BYTES && lines.number() < 1000 && lines.next()) {
          sample.write(lines.readNBytes(SAMPLE_BYTES));
        }
      } catch (IOException | SnappyError e) {
        throw new IllegalArgumentException("it cannot be decompressed: " + e.getMessage(), e);
      }
    }
    String text = sample.toString(StandardCharsets.ISO_8859_1);
    if (EVENT.matcher(text).find()) {
      return true;
    }
    if (EVENT.matcher(text.replace("\0", "")).find()) {
      throw new IllegalArgumentException("it is a Spark event log in UTF-16; save it as UTF-8");
    }
    return false;
  }
}

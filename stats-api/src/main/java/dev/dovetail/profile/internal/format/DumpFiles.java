package dev.dovetail.profile.internal.format;

import dev.dovetail.profile.internal.trace.RankData;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds and reads the reports that a job's ranks left in a folder. */
public final class DumpFiles {
  private static final long MAX_FILE_BYTES = 1L << 30;

  private record Dump(Path file, FileTime written) {}

  private DumpFiles() {}

  /** Returns the folder's dumps, newest first. */
  public static List<Path> list(Path folder) throws IOException {
    List<Dump> dumps = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "rank-*.dvt")) {
      for (Path file : files) {
        dumps.add(new Dump(file, Files.getLastModifiedTime(file)));
      }
    }
    dumps.sort(Comparator.comparing(Dump::written).thenComparing(Dump::file).reversed());
    return dumps.stream().map(Dump::file).toList();
  }

  /** Returns where a command completes the dump that its rank's engine has left. */
  public static Path ofCommand(Path folder, int rank) {
    return folder.resolve("rank-" + rank + ".dvt");
  }

  /** Returns a warning if a folder holds the dumps of more engines than ranks were read from it. */
  public static Optional<String> leftOut(Path folder, int ranksRead) throws IOException {
    // A file of ofCommand and an engine's failure dumps do not count as more engines.
    long engines =
        list(folder).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .filter(name -> !name.matches("rank-[0-9]+\\.dvt"))
            .map(name -> name.replaceFirst("-failure-[0-9]+", ""))
            .distinct()
            .count();
    return engines > ranksRead
        ? Optional.of(
            "%s holds the reports of %s engines; only the newest of each rank is used"
                .formatted(folder, engines))
        : Optional.empty();
  }

  /** Reads one file, or each rank's newest dump among those of the newest job's size. */
  public static List<RankData> read(Path fileOrFolder) throws IOException {
    if (!Files.isDirectory(fileOrFolder)) {
      return List.of(readFile(fileOrFolder));
    }
    Map<Integer, RankData> newest = new TreeMap<>();
    int ranks = 0;
    for (Path file : list(fileOrFolder)) {
      RankData report = readFile(file);
      ranks = ranks == 0 ? report.ranks() : ranks;
      if (report.ranks() == ranks) {
        newest.putIfAbsent(report.rank(), report);
      }
    }
    if (newest.isEmpty()) {
      throw new IOException(fileOrFolder + " holds no rank-*.dvt file");
    }
    return List.copyOf(newest.values());
  }

  /** The exception names the file and what is wrong with it. */
  public static RankData readFile(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      if (!RankCodec.recognises(in.readNBytes(Integer.BYTES))) {
        throw new IOException(file + ": not a rank report");
      }
    }
    if (Files.size(file) > MAX_FILE_BYTES) {
      throw new IOException(file + ": larger than the 1 GiB that a rank report may have");
    }
    try {
      return RankCodec.decode(Files.readAllBytes(file));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }
}

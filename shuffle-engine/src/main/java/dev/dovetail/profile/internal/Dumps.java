package dev.dovetail.profile.internal;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import java.io.IOException;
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

/** Finds the reports that a job's ranks left in a folder. */
public final class Dumps {
  private record Dump(Path file, FileTime written) {}

  private Dumps() {}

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

  /** Says so if a folder holds the dumps of more engines than the run that was read from it. */
  public static Optional<String> leftOut(Path folder, RunReport run) throws IOException {
    // A file of ofCommand is no further engine, and neither is an engine's further dump.
    long engines =
        list(folder).stream()
            .map(file -> String.valueOf(file.getFileName()))
            .filter(name -> !name.matches("rank-[0-9]+\\.dvt"))
            .map(name -> name.replaceFirst("-failure-[0-9]+", ""))
            .distinct()
            .count();

    return engines > run.ranks().size()
        ? Optional.of(
            "%s holds the reports of %s engines; only the newest of each rank is used"
                .formatted(folder, engines))
        : Optional.empty();
  }

  /** Reads one file, or each rank's newest dump among those of the newest job's size. */
  public static List<RankReport> read(Path fileOrFolder) throws IOException {
    if (!Files.isDirectory(fileOrFolder)) {
      return List.of(RankReport.read(fileOrFolder));
    }
    Map<Integer, RankReport> newest = new TreeMap<>();
    int ranks = 0;
    for (Path file : list(fileOrFolder)) {
      RankReport report = RankReport.read(file);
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
}

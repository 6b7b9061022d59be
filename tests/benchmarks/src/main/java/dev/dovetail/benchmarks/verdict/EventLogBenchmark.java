package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Times {@code dovetail report} on a large event log, in a heap of 512 MiB and start-up included.
 * The log is a real one over and over, with its ids and instants moved on each time.
 */
public final class EventLogBenchmark {
  private static final long BYTES = 1_000_000_000;
  private static final long ID_STEP = 100_000;
  private static final int ROUNDS = 5;
  private static final Pattern MOVED =
      Pattern.compile(
          "(\"(?:Stage ID|Job ID|Task ID|RDD ID|executionId|rootExecutionId|spark.sql.execution.id)\":\"?)(\\d+)|(:)(1\\d{12})\\b");

  private EventLogBenchmark() {}

  /** Takes a plain event log. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length != 1) {
      throw new IllegalArgumentException("name one event log that is not compressed");
    }
    Path log = Files.createTempFile("dovetail-benchmark-", ".log");
    Path document = Files.createTempFile("dovetail-benchmark-", ".json");
    try {
      repeat(Files.readAllLines(Path.of(args[0])), log);
      Samples rates = new Samples();
      String text = "";
      for (int round = 0; round < ROUNDS; round++) {
        long start = System.nanoTime();
        text =
            Programs.output(
                List.of(
                    "env",
                    "DOVETAIL_JAVA_OPTS=-Xmx512m",
                    "./dovetail",
                    "report",
                    log.toString(),
                    "--json",
                    document.toString()));
        rates.add(Files.size(log) * 1e3 / (double) (System.nanoTime() - start));
      }
      System.out.printf(
          "%,d bytes at %s MB/s. %s%n",
          Files.size(log), rates, text.lines().reduce("", (first, last) -> last));
    } finally {
      Files.delete(log);
      Files.delete(document);
    }
  }

  private static void repeat(List<String> lines, Path log) throws IOException {
    var instants =
        lines.stream()
            .flatMap(line -> Pattern.compile("\"Timestamp\":(\\d+)").matcher(line).results())
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .summaryStatistics();
    long millis = instants.getMax() - instants.getMin();
    long written = 0;
    try (Writer out = Files.newBufferedWriter(log)) {
      for (int copy = 0; written < BYTES; copy++) {
        long ids = copy * ID_STEP;
        long later = copy * millis;
        for (String line : lines) {
          if (copy > 0 && line.contains("SparkListenerApplicationStart")) {
            continue;
          }
          String moved =
              MOVED
                  .matcher(line)
                  .replaceAll(
                      found ->
                          found.group(1) != null
                              ? found.group(1) + (Long.parseLong(found.group(2)) + ids)
                              : ":" + (Long.parseLong(found.group(4)) + later));
          out.append(moved).append('\n');
          written += moved.length() + 1;
        }
      }
    }
  }
}

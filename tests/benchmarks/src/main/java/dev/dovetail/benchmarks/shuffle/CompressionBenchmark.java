package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Programs;
import dev.dovetail.benchmarks.measure.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Runs commands with compression off and automatic by turns, in a network namespace whose loopback
 * device may be slowed. It needs root. Arguments: {@code [ROUNDS [ROW]]}.
 */
public final class CompressionBenchmark {
  private record Row(String name, String link, String command) {}

  private static final String SLOW =
      "tc qdisc add dev lo root tbf rate %dmbit burst 256kb latency 50ms";
  private static final String TABLE = "shuffle tpch:lineitem:0.5 --key l_orderkey";
  private static final List<Row> ROWS =
      List.of(
          new Row("a table, 200 Mbit/s", SLOW.formatted(200), TABLE),
          new Row("a table, 50 Mbit/s", SLOW.formatted(50), TABLE),
          new Row("a table, loopback", "true", TABLE),
          new Row(
              "random bytes, 200 Mbit/s", SLOW.formatted(200), "exchange --size 16MiB --calls 3"),
          new Row("random bytes, loopback", "true", "exchange --size 16MiB --calls 100"));

  private CompressionBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
    for (Row row :
        arguments.length > 1 ? List.of(ROWS.get(Integer.parseInt(arguments[1]))) : ROWS) {
      List<String> modes = new ArrayList<>(List.of("auto", "off"));
      Map<String, Times> times = new TreeMap<>();
      for (int round = 0; round < rounds; round++) {
        Collections.rotate(modes, 1);
        for (String mode : modes) {
          times
              .computeIfAbsent(mode, any -> new Times(new Samples(), new Samples()))
              .measure(row, mode);
        }
      }
      Times off = Objects.requireNonNull(times.get("off"));
      System.out.println(row.name + ", in seconds and as speed over off");
      times.forEach(
          (mode, own) ->
              System.out.printf(
                  "  %s: the shuffle %s, %s; with start-up %s, %s%n",
                  mode,
                  own.shuffle,
                  off.shuffle.over(own.shuffle),
                  own.whole,
                  off.whole.over(own.whole)));
    }
  }

  private record Times(Samples shuffle, Samples whole) {
    void measure(Row row, String mode) throws IOException, InterruptedException {
      Path document = Files.createTempFile("dovetail-benchmark-", ".json");
      try {
        String script =
            "ip link set lo up && %s && DOVETAIL_COMPRESSION=%s ./dovetail %s --json \"$0\""
                .formatted(row.link, mode, row.command);
        long began = System.nanoTime();
        Programs.output(List.of("unshare", "--net", "sh", "-c", script, document.toString()));
        whole.add((System.nanoTime() - began) / 1e9);
        shuffle.add(OpenMpi.seconds(Files.readString(document)));
      } finally {
        Files.delete(document);
      }
    }
  }
}

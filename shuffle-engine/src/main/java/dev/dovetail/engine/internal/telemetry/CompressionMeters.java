package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.util.HashMap;
import java.util.Map;

/** The statistics of each codec. A series exists from its first use on. */
final class CompressionMeters {
  private record Compression(Counter input, Counter output, Counter time) {}

  private final Statistics statistics;
  private final Map<String, Compression> compressions = new HashMap<>();
  private final Map<String, Counter> expansionTimes = new HashMap<>();

  CompressionMeters(Statistics statistics) {
    this.statistics = statistics;
  }

  void compressed(String codec, int plainBytes, int storedBytes, long nanos) {
    Compression counters = compressions.computeIfAbsent(codec, this::register);
    counters.input.add(plainBytes);
    counters.output.add(storedBytes);
    counters.time.add(nanos);
  }

  void expanded(String codec, long nanos) {
    expansionTimes
        .computeIfAbsent(codec, name -> counter(Catalogue.DECOMPRESSION_TIME, name))
        .add(nanos);
  }

  private Compression register(String codec) {
    return new Compression(
        counter(Catalogue.COMPRESSION_INPUT, codec),
        counter(Catalogue.COMPRESSION_OUTPUT, codec),
        counter(Catalogue.COMPRESSION_TIME, codec));
  }

  private Counter counter(Metric metric, String codec) {
    return statistics.counter(metric, Labels.of("codec", codec));
  }
}

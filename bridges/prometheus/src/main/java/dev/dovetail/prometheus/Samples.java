package dev.dovetail.prometheus;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.PrometheusNames;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Builds one scrape as simpleclient's objects, with the same series that the endpoint writes. */
final class Samples implements Sources.Visitor {
  private final List<Family> families = new ArrayList<>();
  private final List<List<Sample>> samples = new ArrayList<>();

  private Samples() {}

  static List<MetricFamilySamples> of(Sources sources) {
    Samples visitor = new Samples();
    sources.visit(visitor);
    List<MetricFamilySamples> all = new ArrayList<>();
    for (int i = 0; i < visitor.families.size(); i++) {
      all.add(convert(visitor.families.get(i), visitor.samples.get(i)));
    }
    return all;
  }

  /**
   * Returns the given families and the sources' others, without samples. No name occurs twice,
   * since simpleclient would refuse the collector.
   */
  static List<MetricFamilySamples> describe(List<Family> always, Sources sources) {
    Samples visitor = new Samples();
    always.forEach(visitor::family);
    sources.visit(visitor);
    Set<String> claimed = new HashSet<>();
    List<MetricFamilySamples> all = new ArrayList<>();
    for (Family family : visitor.families) {
      List<String> names = PrometheusNames.claimed(family.metric);
      if (names.stream().noneMatch(claimed::contains)) {
        claimed.addAll(names);
        all.add(convert(family, List.of()));
      }
    }
    return all;
  }

  private static MetricFamilySamples convert(Family family, List<Sample> samples) {
    return new MetricFamilySamples(family.name, family.unit, type(family), family.help, samples);
  }

  private static Collector.Type type(Family family) {
    return switch (family.metric.kind()) {
      case COUNTER -> Collector.Type.COUNTER;
      case GAUGE -> Collector.Type.GAUGE;
      case DISTRIBUTION -> Collector.Type.HISTOGRAM;
    };
  }

  @Override
  public void family(Family family) {
    families.add(family);
    samples.add(new ArrayList<>());
  }

  @Override
  public void series(Family family, Source source, Map<Labels, Summary> series) {
    series.forEach((labels, summary) -> add(family, source.allLabels(labels), summary));
  }

  private void add(Family family, Map<String, String> labels, Summary summary) {
    List<Sample> out = samples.get(samples.size() - 1);
    List<String> keys = List.copyOf(labels.keySet());
    List<String> values = List.copyOf(labels.values());
    Unit unit = family.metric.unit();
    double sum = PrometheusNames.inBaseUnit(unit, summary.wideSum().doubleValue());
    if (family.metric.kind() != Kind.DISTRIBUTION) {
      out.add(new Sample(family.exposed, keys, values, sum));
      return;
    }
    String bucketName = family.name + "_bucket";
    List<String> bucketKeys = plus(keys, "le");
    for (Bucket bucket : Bucket.all(unit)) {
      double atMost = (double) summary.countAtMost(bucket.bound);
      out.add(new Sample(bucketName, bucketKeys, plus(values, bucket.le), atMost));
    }
    double count = (double) summary.count();
    out.add(new Sample(bucketName, bucketKeys, plus(values, "+Inf"), count));
    out.add(new Sample(family.name + "_count", keys, values, count));
    out.add(new Sample(family.name + "_sum", keys, values, sum));
  }

  private static List<String> plus(List<String> list, String last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}

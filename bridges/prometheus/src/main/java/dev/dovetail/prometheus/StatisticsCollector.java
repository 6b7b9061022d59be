package dev.dovetail.prometheus;

import dev.dovetail.engine.Engine;
import dev.dovetail.prometheus.internal.ExportedNames;
import dev.dovetail.prometheus.internal.MetricFamilies;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import io.prometheus.client.Collector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A simpleclient collector of lifetime values, for a registry of your choice. It registers nowhere
 * by itself. Any thread may call any method.
 *
 * <p>Register one collector in a registry and attach every rank to it. A second would repeat each
 * family, so the registry refuses it with an {@link IllegalArgumentException}. Attaching follows
 * the rules of {@link PrometheusEndpoint}. Values are doubles, so sums past 2^53 are rounded.
 */
public final class StatisticsCollector extends Collector implements Collector.Describable {
  private volatile ExportedRanks sources = new ExportedRanks(List.of());

  /** Makes a collector with nothing attached. */
  public StatisticsCollector() {}

  /** Exports an engine's statistics under its rank. */
  public void attach(Engine engine) {
    attach(engine, Labels.none());
  }

  /** Exports an engine's statistics under its rank and further constant labels. */
  public void attach(Engine engine, Labels labels) {
    attach(ExportedRank.of(engine, labels));
  }

  /** Exports statistics that have no engine. */
  public void attach(Statistics statistics, int rank, Labels labels) {
    attach(ExportedRank.of(statistics, rank, labels));
  }

  private synchronized void attach(ExportedRank source) {
    sources = sources.with(source);
  }

  /** Ends the export of these statistics, with or without an engine, if they are attached. */
  public synchronized void detach(Statistics statistics) {
    sources = sources.without(statistics);
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return sources.read().collect();
  }

  /**
   * Claims the names of all built-in statistics, which a second collector then cannot have, and of
   * the others that exist now. A registry that filters by name asks only collectors with a match.
   */
  @Override
  public List<MetricFamilySamples> describe() {
    List<MetricFamilySamples> candidates = new ArrayList<>();
    candidates.add(MetricFamilies.empty(ExportedNames.STATISTICS_ID));
    Catalogue.all().forEach(metric -> candidates.add(MetricFamilies.empty(metric)));
    candidates.addAll(collect());
    // simpleclient refuses a collector that claims a name twice.
    Set<String> claimed = new HashSet<>();
    List<MetricFamilySamples> described = new ArrayList<>();
    for (MetricFamilySamples family : candidates) {
      List<String> names = List.of(family.getNames());
      if (Collections.disjoint(names, claimed)) {
        claimed.addAll(names);
        family.samples.clear();
        described.add(family);
      }
    }
    return described;
  }
}

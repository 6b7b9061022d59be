package dev.dovetail.prometheus;

import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.BuiltIns;
import io.prometheus.client.Collector;
import java.util.ArrayList;
import java.util.List;

/**
 * A simpleclient collector of lifetime values, for a registry of your choice. It registers nowhere
 * by itself. Any thread may call any method.
 *
 * <p>Register one collector in a registry and attach every rank to it. A second would repeat each
 * family, so the registry refuses it with an {@link IllegalArgumentException}. Attaching follows
 * the rules of {@link PrometheusEndpoint}. simpleclient's values are doubles, so sums past 2^53 are
 * rounded.
 */
public final class StatisticsCollector extends Collector implements Collector.Describable {
  private volatile Sources sources = new Sources(List.of());

  /** Makes a collector with nothing attached. */
  public StatisticsCollector() {}

  /** Exports an engine's statistics under its rank. */
  public void attach(Engine engine) {
    attach(engine, Labels.none());
  }

  /** Exports an engine's statistics under its rank and further constant labels. */
  public void attach(Engine engine, Labels labels) {
    attach(Source.of(engine, labels));
  }

  /** Exports statistics that have no engine. */
  public void attach(Statistics statistics, int rank, Labels labels) {
    attach(Source.of(statistics, rank, labels));
  }

  private synchronized void attach(Source source) {
    sources = sources.with(source);
  }

  /** Ends the export of these statistics, with or without an engine, if they are attached. */
  public synchronized void detach(Statistics statistics) {
    sources = sources.without(source -> source.statistics == statistics);
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return Samples.of(sources);
  }

  /**
   * Claims the names of all built-in statistics, which a second collector then cannot have, and of
   * the others that exist now. A registry that filters by name asks only collectors with a match.
   */
  @Override
  public List<MetricFamilySamples> describe() {
    List<Family> families = new ArrayList<>(List.of(Family.STATISTICS_ID));
    BuiltIns.all().forEach(metric -> families.add(new Family(metric)));
    return Samples.describe(families, sources);
  }
}

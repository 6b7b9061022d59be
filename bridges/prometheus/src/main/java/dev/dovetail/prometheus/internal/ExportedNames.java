package dev.dovetail.prometheus.internal;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.PrometheusNames;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which statistic has which exported name. Any thread may use it.
 *
 * <p>One Statistics refuses colliding names itself, but two on one endpoint do not know of each
 * other. A single collision would make Prometheus reject the whole scrape, so the statistic that
 * comes second is left out, with one warning.
 */
public final class ExportedNames {
  public static final Metric STATISTICS_ID =
      Metric.gauge(
          "statistics-id",
          Unit.COUNT,
          "Changes when the totals of a rank come from another Statistics object.");

  public static final Metric RANK_RUNNING =
      Metric.gauge(
          "rank-running", Unit.COUNT, "1 until the engine or its endpoint is closed, then 0.");

  private static final System.Logger LOG = System.getLogger(ExportedNames.class.getName());

  private final Map<String, Metric> byStatistic = new ConcurrentHashMap<>();
  private final Map<String, Metric> holders = new HashMap<>();
  private final Set<Metric> refused = new HashSet<>();

  /** Returns the definition to export a statistic under, or null if its names are taken. */
  public @Nullable Metric claim(Metric metric) {
    Metric known = byStatistic.get(metric.name());
    return known != null && isCompatible(known, metric) && !gainsHelp(known, metric)
        ? known
        : admit(metric);
  }

  private static boolean isCompatible(Metric known, Metric metric) {
    return known.kind() == metric.kind() && known.unit() == metric.unit();
  }

  /** A statistic registered by name alone has its name for help, until real help is given. */
  private static boolean gainsHelp(Metric known, Metric metric) {
    return known.help().equals(metric.name()) && !metric.help().equals(metric.name());
  }

  private synchronized @Nullable Metric admit(Metric metric) {
    if (refused.contains(metric)) {
      return null;
    }
    List<String> names = PrometheusNames.claimed(metric);
    for (Metric gauge : List.of(STATISTICS_ID, RANK_RUNNING)) {
      String own = PrometheusNames.family(gauge);
      if (names.contains(own)) {
        return refuse(metric, "the export's own " + own);
      }
    }
    Metric known = byStatistic.get(metric.name());
    if (known != null && !isCompatible(known, metric)) {
      return refuse(metric, "another rank's " + describe(known));
    }
    for (String name : names) {
      Metric holder = holders.get(name);
      if (holder != null && !holder.name().equals(metric.name())) {
        return refuse(metric, "another rank's " + describe(holder));
      }
    }
    names.forEach(name -> holders.put(name, metric));
    byStatistic.put(metric.name(), metric);
    return metric;
  }

  private @Nullable Metric refuse(Metric metric, String holder) {
    refused.add(metric);
    LOG.log(
        Level.WARNING,
        "statistic %s is not exported: it collides with %s; rename one"
            .formatted(describe(metric), holder));
    return null;
  }

  private static String describe(Metric metric) {
    return "\"" + metric.name() + "\" (" + metric.kind() + " in " + metric.unit() + ")";
  }
}

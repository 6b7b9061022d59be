package dev.dovetail.prometheus;

import dev.dovetail.stats.Metric;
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
 * Who holds which exported name. Any thread may use it.
 *
 * <p>One Statistics refuses colliding names itself, but two on one endpoint do not know of each
 * other. A single collision would make Prometheus reject the whole scrape, so the statistic that
 * comes second is left out, with one warning.
 */
final class Families {
  private static final System.Logger LOG = System.getLogger(Families.class.getName());

  private final Map<String, Family> byStatistic = new ConcurrentHashMap<>();
  private final Map<String, Metric> holders = new HashMap<>();
  private final Set<Metric> refused = new HashSet<>();

  /** Returns null for a statistic that cannot be exported beside the others. */
  @Nullable Family find(Metric metric) {
    Family family = byStatistic.get(metric.name());
    return family != null && family.fits(metric) && !gainsHelp(family, metric)
        ? family
        : admit(metric);
  }

  /** A statistic registered by name alone has its name for help, until real help is given. */
  private static boolean gainsHelp(Family family, Metric metric) {
    return family.metric.help().equals(metric.name()) && !metric.help().equals(metric.name());
  }

  private synchronized @Nullable Family admit(Metric metric) {
    if (refused.contains(metric)) {
      return null;
    }
    List<String> names = PrometheusNames.claimed(metric);
    for (Family own : Family.OF_EXPORT) {
      if (names.contains(own.name)) {
        return refuse(metric, "the export's own " + own.name);
      }
    }
    Family known = byStatistic.get(metric.name());
    if (known != null && !known.fits(metric)) {
      return refuse(metric, "another rank's " + describe(known.metric));
    }
    for (String name : names) {
      Metric holder = holders.get(name);
      if (holder != null && !holder.name().equals(metric.name())) {
        return refuse(metric, "another rank's " + describe(holder));
      }
    }
    names.forEach(name -> holders.put(name, metric));
    Family family = new Family(metric);
    byStatistic.put(metric.name(), family);
    return family;
  }

  private @Nullable Family refuse(Metric metric, String holder) {
    refused.add(metric);
    LOG.log(
        Level.WARNING,
        "statistic "
            + describe(metric)
            + " is not exported: it collides with "
            + holder
            + "; rename one");
    return null;
  }

  private static String describe(Metric metric) {
    return "\"" + metric.name() + "\" (" + metric.kind() + " in " + metric.unit() + ")";
  }
}

package dev.dovetail.profile.page.internal;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.internal.Quantities;
import dev.dovetail.stats.internal.schema.Aggregation;
import dev.dovetail.stats.internal.schema.MetricSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The window's statistics, with how each is spread over the ranks. */
final class StatisticsTable {
  private record Share(int rank, Summary summary) {
    BigInteger figure(Aggregation aggregation) {
      return aggregation.figure(summary.wideSum(), summary.max());
    }
  }

  private StatisticsTable() {}

  static void draw(Html html, List<RankReport> ranks) {
    // Ranks may give one name different units, and those must not be added up.
    Map<Metric, List<Share>> shares =
        new TreeMap<>(
            Comparator.comparing(Metric::name)
                .thenComparing(Metric::unit)
                .thenComparing(Metric::kind));
    for (RankReport rank : ranks) {
      for (String name : rank.window().names()) {
        shares
            .computeIfAbsent(rank.window().metric(name), unused -> new ArrayList<>())
            .add(new Share(rank.rank(), rank.window().get(name)));
      }
    }
    html.open("div", "class", "scroll").open("table").open("tr");
    html.element("th", "statistic", "class", "text");
    List.of("all ranks", "values", "largest value", "lowest rank", "median rank", "highest rank")
        .forEach(heading -> html.element("th", heading));
    html.close();
    shares.forEach((metric, byRank) -> row(html, metric, byRank));
    html.close().close();
  }

  private static void row(Html html, Metric metric, List<Share> byRank) {
    BigInteger total =
        byRank.stream()
            .map(share -> share.summary().wideSum())
            .reduce(BigInteger.ZERO, BigInteger::add);
    long count = byRank.stream().mapToLong(share -> share.summary().count()).sum();
    boolean distribution = metric.kind() == Kind.DISTRIBUTION;
    if (total.signum() == 0 && (count == 0 || !distribution)) {
      return;
    }
    long largest = byRank.stream().mapToLong(share -> share.summary().max()).max().orElse(0);
    MetricSpec spec = MetricSpec.of(metric.name(), metric.kind(), metric.unit());
    Aggregation aggregation = Aggregation.of(spec);
    boolean addsUp = aggregation == Aggregation.ADDITIVE && metric.kind() != Kind.GAUGE;
    byRank.sort(Comparator.comparing(share -> share.figure(aggregation)));
    html.open("tr").element("td", metric.name(), "class", "text", "title", metric.help());
    html.element("td", addsUp ? Quantities.of(metric.unit(), total) : "");
    html.element("td", distribution ? Wording.number(count) : "");
    html.element("td", distribution ? Quantities.of(metric.unit(), largest) : "");
    for (int index : List.of(0, (byRank.size() - 1) / 2, byRank.size() - 1)) {
      Share share = byRank.get(index);
      html.open("td").text(Quantities.of(metric.unit(), share.figure(aggregation)));
      html.element("span", " (" + share.rank() + ")", "class", "note").close();
    }
    html.close();
  }
}

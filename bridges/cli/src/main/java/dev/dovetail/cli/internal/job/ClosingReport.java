package dev.dovetail.cli.internal.job;

import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.trace.LinkFigures;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.verdict.HotKey;
import dev.dovetail.profile.internal.view.ReportData;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.internal.Catalogue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The short text that ends a successful run. */
final class ClosingReport {
  private ClosingReport() {}

  static String of(RunReport run) {
    RunData data = ReportData.of(run);
    return totals(data)
        + links(data)
        + format(
            "%n%s%n%n%s%n%s%s%n",
            RunText.ranks(data),
            audit(run.ranks()),
            HotKey.listing(data).stream()
                .map(line -> format("%s%n", line))
                .collect(Collectors.joining()),
            run.verdict().strip());
  }

  private static String totals(RunData run) {
    long movedBytes = run.networkBytes();
    long in = run.rowsIn();
    long out = run.rowsOut();
    double seconds = Math.max(run.seconds(), 1e-9);
    String rate =
        format(
            "%s/s between ranks (%s in all)",
            Sizes.format((long) (movedBytes / seconds)), Sizes.format(movedBytes));
    if (in == 0 && out == 0) {
      return format("time  %.3f s%nrate  %s%n", seconds, rate);
    }
    return format(
        "rows  %,d in, %,d out%ntime  %.3f s%nrate  %,.0f rows/s, %s%n",
        in, out, seconds, in / seconds, rate);
  }

  /** Says nothing of uncompressed TCP. */
  private static String links(RunData run) {
    List<String> transports =
        run.ranks().stream().flatMap(LinkFigures::transports).distinct().sorted().toList();
    long input = total(run, Catalogue.COMPRESSION_INPUT);
    if (input == 0 && transports.stream().allMatch("tcp"::equals)) {
      return "";
    }
    return format(
        "links %s%s%n",
        String.join(" and ", transports),
        input == 0
            ? ""
            : format(
                "; %s compressed to %s",
                Sizes.format(input), Sizes.format(total(run, Catalogue.COMPRESSION_OUTPUT))));
  }

  private static long total(RunData run, Metric metric) {
    return run.ranks().stream().mapToLong(rank -> LinkFigures.sum(rank.window(), metric)).sum();
  }

  private static String audit(List<RankReport> ranks) {
    long most = ranks.stream().mapToLong(RankReport::statisticsInstances).max().orElse(0);
    long resets = ranks.stream().mapToLong(RankReport::resets).max().orElse(0);
    return format(
        "Audit: %d Statistics a rank, held by its progress thread, communicator, buffer resource"
            + " and context, after %d %s.",
        most, resets, resets == 1 ? "reset" : "resets");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}

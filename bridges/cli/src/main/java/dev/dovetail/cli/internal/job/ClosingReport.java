package dev.dovetail.cli.internal.job;

import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.profile.internal.verdict.HotKey;
import dev.dovetail.profile.internal.view.ReportData;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The short text that ends a successful run. */
final class ClosingReport {
  private ClosingReport() {}

  static String of(RunReport run) {
    RunData data = ReportData.of(run);
    return totals(data)
        + RunText.links(data).map(line -> format("%s%n", line)).orElse("")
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

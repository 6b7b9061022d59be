package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import java.math.BigDecimal;
import java.util.Map;

/**
 * Writes the text of one scrape.
 *
 * <p>simpleclient's writer is not used because its samples are doubles, which lose digits past
 * 2^53, and because it builds objects for each one. Here a line is cached bytes and an integer.
 */
final class Exposition implements Sources.Visitor {
  private static final byte[] BUCKET = "_bucket".getBytes(US_ASCII);
  private static final byte[] SUM = "_sum".getBytes(US_ASCII);
  private static final byte[] COUNT = "_count".getBytes(US_ASCII);
  private static final byte[] LABEL_END = "} ".getBytes(US_ASCII);
  private static final byte[] INFINITE_LABEL_END = ",le=\"+Inf\"} ".getBytes(US_ASCII);
  private static final byte[] EOF = "# EOF\n".getBytes(US_ASCII);

  private final Format format;
  private final TextBuffer out;

  private Exposition(Format format, TextBuffer out) {
    this.format = format;
    this.out = out;
  }

  /**
   * Replaces the contents of {@code out}.
   *
   * @param running as {@link RunningRanks#read} gives it
   */
  static void write(Sources sources, Map<String, Boolean> running, Format format, TextBuffer out) {
    out.clear();
    sources.visit(new Exposition(format, out));
    if (!running.isEmpty()) {
      out.add(Family.RANK_RUNNING.header(format));
    }
    running.forEach(
        (labels, runs) -> {
          out.add(Family.RANK_RUNNING.exposedText).add(labels.getBytes(UTF_8)).add(LABEL_END);
          out.addInteger(runs ? 1 : 0).add('\n');
        });
    if (format == Format.OPEN_METRICS) {
      out.add(EOF);
    }
  }

  @Override
  public void family(Family family) {
    out.add(family.header(format));
  }

  @Override
  public void series(Family family, Source source, Map<Labels, Summary> series) {
    series.forEach((labels, summary) -> samples(family, source.labelText(labels), summary));
  }

  private void samples(Family family, byte[] labels, Summary summary) {
    byte[] name = family.exposedText;
    Unit unit = family.metric.unit();
    if (family.metric.kind() != Kind.DISTRIBUTION) {
      out.add(name).add(labels).add(LABEL_END);
      sum(summary, unit);
      return;
    }
    for (Bucket bucket : Bucket.all(unit)) {
      out.add(name).add(BUCKET).add(labels).add(bucket.labelEnd);
      out.addInteger(summary.countAtMost(bucket.bound)).add('\n');
    }
    out.add(name).add(BUCKET).add(labels).add(INFINITE_LABEL_END);
    out.addInteger(summary.count()).add('\n');
    out.add(name).add(COUNT).add(labels).add(LABEL_END).addInteger(summary.count()).add('\n');
    out.add(name).add(SUM).add(labels).add(LABEL_END);
    sum(summary, unit);
  }

  private void sum(Summary summary, Unit unit) {
    long sum = summary.sum();
    if (sum == Long.MAX_VALUE || sum == Long.MIN_VALUE) {
      BigDecimal wide = new BigDecimal(summary.wideSum(), unit == Unit.NANOSECONDS ? 9 : 0);
      out.add(wide.stripTrailingZeros().toPlainString().getBytes(US_ASCII));
    } else if (unit == Unit.NANOSECONDS) {
      out.addSeconds(sum);
    } else {
      out.addInteger(sum);
    }
    out.add('\n');
  }
}

package dev.dovetail.profile.internal.live;

import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.format.VarintReader;
import dev.dovetail.profile.internal.format.VarintWriter;
import java.nio.ByteBuffer;

/** The binary form of a {@link RankUpdate}. It is never saved, so it has one version only. */
public final class UpdateCodec {
  public static final String PATH = "/update";

  /** Holds the flags of the answer. */
  public static final String WANTED_HEADER = "Dovetail-Wanted";

  public static final int MAX_BYTES = 64 << 20;
  public static final int MAX_RANKS = 4096;
  private static final int VERSION = 1;

  private UpdateCodec() {}

  public static byte[] encode(RankUpdate update) {
    VarintWriter out = new VarintWriter().number(VERSION);
    out.text(update.job()).number(update.run()).number(update.ranks()).number(update.rank());
    out.number(update.sequence()).flag(update.closed());
    RankUpdate.Usage usage = update.usage();
    out.text(usage.host()).number(usage.process()).real(usage.cores());
    out.number(usage.heapBytes()).number(usage.heapLimitBytes());
    out.number(usage.memoryBytes()).number(usage.memoryLimitBytes());
    out.number(update.statisticsId()).number(update.peerTimeoutNanos());
    out.optional(update.failure(), failure -> RankCodec.writeFailure(out, failure));
    out.optional(
        update.waiting(),
        wait -> out.text(wait.operation()).number(wait.awaited()).number(wait.nanos()));
    out.text(update.activity());
    out.list(
        update.queries(),
        query ->
            out.number(query.epoch())
                .number(query.number())
                .text(query.name())
                .flag(query.running())
                .flag(query.failed())
                .number(query.nanos()));
    out.list(
        update.stacks(),
        stack -> out.text(stack.name()).text(stack.state()).list(stack.frames(), out::text));
    out.bytes(update.lifetime());
    out.optional(
        update.report(),
        report ->
            out.bytes(report.bytes())
                .number(report.takenAt())
                .number(report.resets())
                .real(report.seconds()));
    return out.toBytes();
  }

  /** Throws an {@link IllegalArgumentException} that says why the bytes are no update. */
  public static RankUpdate decode(byte[] bytes) {
    VarintReader in = new VarintReader(ByteBuffer.wrap(bytes));
    if (in.number() != VERSION) {
      throw new IllegalArgumentException("the rank and the monitor are of different releases");
    }
    String job = in.text();
    long run = in.number();
    int ranks = in.between(1, Integer.MAX_VALUE);
    if (ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "a monitor takes jobs of up to " + MAX_RANKS + " ranks, not " + ranks);
    }
    RankUpdate update =
        new RankUpdate(
            job,
            run,
            in.between(0, ranks - 1),
            ranks,
            in.number(),
            in.flag(),
            new RankUpdate.Usage(
                in.text(),
                in.number(),
                in.real(),
                in.number(),
                in.number(),
                in.number(),
                in.number()),
            in.number(),
            in.number(),
            in.flag() ? RankCodec.readFailure(in) : null,
            in.flag()
                ? new RankUpdate.Wait(in.text(), in.between(-1, ranks - 1), in.number())
                : null,
            in.text(),
            in.list(
                () ->
                    new RankUpdate.QueryState(
                        in.integer(), in.integer(), in.text(), in.flag(), in.flag(), in.number())),
            in.list(() -> new RankUpdate.ThreadStack(in.text(), in.text(), in.list(in::text))),
            in.bytes(),
            in.flag()
                ? new RankUpdate.Report(in.bytes(), in.number(), in.integer(), in.real())
                : null);
    in.end();
    return update;
  }
}

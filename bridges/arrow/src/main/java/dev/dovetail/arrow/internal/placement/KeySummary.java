package dev.dovetail.arrow.internal.placement;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.KeyText;
import dev.dovetail.arrow.internal.column.RowPlacement;
import dev.dovetail.engine.Context;
import dev.dovetail.profile.internal.format.VarintReader;
import dev.dovetail.profile.internal.format.VarintWriter;
import dev.dovetail.profile.internal.keys.FrequentKeys;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The distinct count and the heaviest keys of some rows. Any thread may call it. */
public final class KeySummary {
  /** 16 KiB, for a standard error of 0.6%. */
  private static final int PRECISION = 14;

  private final @Nullable UltraLogLog distinct;
  private final FrequentKeys frequent;

  /** Summaries that will be merged should have different seeds. */
  public KeySummary(long seed, boolean countDistinct) {
    distinct = countDistinct ? UltraLogLog.create(PRECISION) : null;
    frequent = new FrequentKeys(seed);
  }

  /** Takes a run, and the partition of each of its rows by the row's place in it. */
  public void add(KeyRun run, IntUnaryOperator partitions) {
    long[] hashes = run.hashes();
    synchronized (this) {
      frequent.add(
          hashes,
          run.rows(),
          row ->
              new FrequentKeys.Name(
                  KeyText.of(run.columns, run.from() + row), partitions.applyAsInt(row)));
      for (int i = 0; distinct != null && i < run.rows(); i++) {
        // The rows of one partition agree in the high bits, which the sketch would read first.
        distinct.add(Long.reverseBytes(hashes[i]));
      }
    }
  }

  /** Returns a placement that also adds here what it places. */
  public RowPlacement counting(RowPlacement placement) {
    return new RowPlacement() {
      @Override
      public void place(KeyRun run, int[] targets, int offset) {
        placement.place(run, targets, offset);
        add(run, row -> targets[offset + row]);
      }

      @Override
      public int mostCopies() {
        return placement.mostCopies();
      }

      @Override
      public void countCopies(KeyRun run, int[] copies, int offset) {
        placement.countCopies(run, copies, offset);
      }
    };
  }

  public synchronized long rows() {
    return frequent.rows();
  }

  public synchronized long distinct() {
    return Math.min(
        rows(), Math.round(Objects.requireNonNull(distinct).getDistinctCountEstimate()));
  }

  public synchronized List<FrequentKeys.Count> heaviest() {
    return frequent.heaviest();
  }

  /** Sends it to every rank, and returns the same merged summary on each. */
  public KeySummary gather(Context context, String name, List<String> keys)
      throws InterruptedException {
    VarintWriter out = new VarintWriter();
    out.list(keys, out::text);
    synchronized (this) {
      frequent.writeTo(out.bytes(Objects.requireNonNull(distinct).getState()));
    }
    KeySummary all = new KeySummary(0, true);
    for (byte[] part : context.allGather(name, out.toBytes()).await()) {
      VarintReader in = new VarintReader(ByteBuffer.wrap(part));
      List<String> theirs = in.list(in::text);
      if (!theirs.equals(keys)) {
        throw new IllegalArgumentException(
            "sketch \"%s\": another rank has the keys %s, and this one %s"
                .formatted(name, theirs, keys));
      }
      Objects.requireNonNull(all.distinct).add(UltraLogLog.wrap(in.bytes()));
      all.frequent.mergeFrom(in);
    }
    return all;
  }
}

package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The key columns of a batch, a run of rows at a time. Not thread-safe. */
public final class KeyRun {
  /** Few enough that their hashes stay in the cache. */
  public static final int MAX_ROWS = 1024;

  public final List<Column> columns;

  private final int end;
  private final long[] hashes;
  private final List<ColumnHash> hashers = new ArrayList<>();
  private int from;
  private int rows;
  private boolean hashed;

  /** Covers some rows of a batch; {@link #next} moves to their first run. */
  public KeyRun(Column batch, List<Integer> keys, int from, int rows) {
    this.columns = keys.stream().map(batch.children()::get).toList();
    this.from = from;
    this.end = from + rows;
    this.hashes = new long[Math.min(rows, MAX_ROWS)];
  }

  /** Moves on to the next run, if there is one. */
  public boolean next() {
    from += rows;
    rows = Math.min(MAX_ROWS, end - from);
    hashed = false;
    return rows > 0;
  }

  /** Returns the run's first row in the batch. */
  public int from() {
    return from;
  }

  public int rows() {
    return rows;
  }

  /** Returns the hashes of the run's keys, without a seed. They are valid until the next run. */
  public long[] hashes() {
    if (!hashed) {
      hashed = true;
      if (hashers.isEmpty()) {
        columns.forEach(column -> hashers.add(new ColumnHash(column, end - from)));
      }
      Arrays.fill(hashes, 0, rows, 0);
      for (ColumnHash hasher : hashers) {
        hasher.fold(from, rows, hashes);
      }
    }
    return hashes;
  }
}

package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.engine.Context;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;

/**
 * Sketches the keys of batches that are not being shuffled, to plan a shuffle of them. Every rank
 * adds its batches and then calls {@link #gather}. Any thread may call it.
 */
public final class KeySketch {
  private final List<String> keys;
  private final KeySummary summary = new KeySummary(ThreadLocalRandom.current().nextLong(), true);

  /** Takes one or more key columns, in the order in which they will be hashed. */
  public KeySketch(String... keys) {
    this.keys = List.of(keys);
  }

  /** Adds a batch whose keys are not dictionary-encoded. */
  public void add(VectorSchemaRoot batch) {
    add(batch, new MapDictionaryProvider());
  }

  /** Adds a batch, which needs only the key columns and stays the caller's. */
  public void add(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    for (KeyRun run = VectorColumns.runs(VectorColumns.keys(batch, dictionaries, keys));
        run.next(); ) {
      summary.add(run, row -> 0);
    }
  }

  /**
   * Merges all ranks' sketches in a collective of this name, and returns the same result on each.
   */
  public KeyStatistics gather(Context context, String name) throws InterruptedException {
    return new KeyStatistics(summary.gather(context, name, keys), keys.size());
  }
}

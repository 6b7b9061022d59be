package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.KeyOrder;
import dev.dovetail.arrow.internal.placement.KeyReservoir;
import dev.dovetail.arrow.internal.placement.RangePlacement;
import dev.dovetail.engine.Context;
import dev.dovetail.engine.Reduction;
import dev.dovetail.profile.internal.format.VarintReader;
import dev.dovetail.profile.internal.format.VarintWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;

/**
 * Makes the ranges for a global sort. Every rank adds its batches, or an even part of them, and
 * then calls {@link #gather}. Any thread may call it. It keeps only sampled keys, on the heap.
 */
public final class RangeSampler {
  /** With this many, a partition's size has a standard error of 6%. */
  private static final long KEYS_PER_PARTITION = 256;

  private static final int LEAST_KEYS = 8_192;
  private static final int MOST_KEYS = 262_144;

  private final int partitions;
  private final List<String> columns;
  private final List<KeyOrder.Direction> directions;
  private final KeyReservoir sample;
  private List<String> types = List.of();

  /** Prepares for so many partitions and one or more keys, the most significant first. */
  public RangeSampler(int partitions, SortKey... keys) {
    if (keys.length == 0) {
      throw new IllegalArgumentException("name at least one key column");
    }
    this.partitions = Partitioning.checked(partitions);
    columns = Stream.of(keys).map(SortKey::column).toList();
    directions =
        Stream.of(keys)
            .map(key -> new KeyOrder.Direction(key.descending(), key.nullsFirst()))
            .toList();
    sample =
        new KeyReservoir(
            directions,
            (int) Math.max(LEAST_KEYS, Math.min(MOST_KEYS, KEYS_PER_PARTITION * partitions)));
  }

  /** Samples a batch whose keys are not dictionary-encoded. */
  public void add(VectorSchemaRoot batch) {
    add(batch, new MapDictionaryProvider());
  }

  /**
   * Samples a batch, which needs only the key columns and stays the caller's.
   *
   * @throws IllegalArgumentException if a key is unknown, has no order, or had another type before
   */
  public synchronized void add(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    Column keys = VectorColumns.keys(batch, dictionaries, columns);
    types =
        requireSame(
            columns, types, keys.shape().children().stream().map(KeyOrder::comparedAs).toList());
    sample.add(keys);
  }

  /**
   * Merges all ranks' samples in two collectives of this name, and returns the same ranges on each.
   * Every row of a partition sorts before those of the next, and equal keys share one.
   *
   * @throws IllegalArgumentException if the ranks' keys, directions or partition counts differ
   */
  public synchronized Partitioning gather(Context context, String name)
      throws InterruptedException {
    long rows = context.allReduce(name, new long[] {sample.rows()}, Reduction.SUM).await()[0];
    String asked = partitions + " partitions by " + columns + directions;
    VarintWriter out = new VarintWriter();
    out.text(asked).list(types, out::text);
    out.list(sample.share(rows), out::bytes);
    List<String> agreed = List.of();
    List<byte[]> keys = new ArrayList<>();
    List<byte[]> parts = context.allGather(name, out.toBytes()).await();
    for (int rank = 0; rank < parts.size(); rank++) {
      VarintReader in = new VarintReader(ByteBuffer.wrap(parts.get(rank)));
      if (!in.text().equals(asked)) {
        throw new IllegalArgumentException(
            "ranges \"%s\": rank %d has other keys, directions or partitions than rank %d"
                .formatted(name, rank, context.rank()));
      }
      agreed = requireSame(columns, agreed, in.list(in::text));
      keys.addAll(in.list(in::bytes));
    }
    List<byte[]> boundaries = KeyReservoir.boundaries(keys, partitions);
    return Partitioning.byRange(
        partitions,
        columns,
        agreed,
        new RangePlacement(directions, boundaries),
        directions + "" + Arrays.deepHashCode(boundaries.toArray()));
  }

  /** Returns what keys are compared as; an empty list says nothing. */
  static List<String> requireSame(List<String> columns, List<String> known, List<String> given) {
    for (int key = 0; key < Math.min(known.size(), given.size()); key++) {
      if (!known.get(key).equals(given.get(key))) {
        throw new IllegalArgumentException(
            "column \"%s\" holds %s, but was sampled as %s"
                .formatted(columns.get(key), given.get(key), known.get(key)));
      }
    }
    return given.isEmpty() ? known : given;
  }
}

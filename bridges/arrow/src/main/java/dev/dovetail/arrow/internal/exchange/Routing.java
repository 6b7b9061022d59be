package dev.dovetail.arrow.internal.exchange;

import dev.dovetail.arrow.internal.column.RowPlacement;
import dev.dovetail.arrow.internal.placement.HashPlacement;
import dev.dovetail.engine.Ownership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a shuffle's rows go.
 *
 * @param keys the positions of the key columns
 * @param placement null if the caller gives each row's partition
 * @param ownership null if every rank gets every row
 * @param rule a text that is equal on ranks that place rows alike
 */
public record Routing(
    List<Integer> keys,
    int partitions,
    @Nullable RowPlacement placement,
    @Nullable Ownership ownership,
    String rule) {
  /** Hashes with a seed, and assigns the partitions to ranks round-robin. */
  public static Routing byHash(List<Integer> keys, int partitions, long seed) {
    HashPlacement hash = new HashPlacement(partitions, seed);
    return new Routing(keys, partitions, hash, Ownership.roundRobin(), hash.rule());
  }
}

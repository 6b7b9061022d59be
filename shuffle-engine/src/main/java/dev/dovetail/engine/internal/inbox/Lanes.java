package dev.dovetail.engine.internal.inbox;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An inbox's lanes by key. The lanes are the entries of this hash table, which saves the node and
 * the boxed key that a map would need for each partition. The inbox's lock guards it.
 */
final class Lanes {
  private @Nullable Lane[] buckets = new Lane[2];
  private int size;

  int size() {
    return size;
  }

  @Nullable Lane get(long key) {
    Lane lane = buckets[indexOf(key)];
    while (lane != null && lane.key != key) {
      lane = lane.nextInBucket;
    }
    return lane;
  }

  Lane getOrAdd(long key) {
    Lane lane = get(key);
    if (lane == null) {
      if (size++ == buckets.length) {
        List<Lane> all = toList();
        buckets = new Lane[2 * buckets.length];
        all.forEach(this::link);
      }
      lane = new Lane(key);
      link(lane);
    }
    return lane;
  }

  void remove(Lane lane) {
    int index = indexOf(lane.key);
    if (buckets[index] == lane) {
      buckets[index] = lane.nextInBucket;
    }
    for (Lane before = buckets[index]; before != null; before = before.nextInBucket) {
      if (before.nextInBucket == lane) {
        before.nextInBucket = lane.nextInBucket;
      }
    }
    size--;
  }

  void clear() {
    buckets = new Lane[2];
    size = 0;
  }

  void forEach(Consumer<Lane> action) {
    for (Lane first : buckets) {
      for (Lane lane = first; lane != null; lane = lane.nextInBucket) {
        action.accept(lane);
      }
    }
  }

  List<Lane> toList() {
    List<Lane> all = new ArrayList<>(size);
    forEach(all::add);
    return all;
  }

  private void link(Lane lane) {
    int index = indexOf(lane.key);
    lane.nextInBucket = buckets[index];
    buckets[index] = lane;
  }

  /** A rank's partitions are often multiples of the rank count, so the key's bits are mixed. */
  private int indexOf(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(buckets.length - 1L));
  }
}

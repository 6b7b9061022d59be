package dev.dovetail.engine.internal.inbox;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An inbox's queues by key. The queues are the entries of this hash table, which saves the node and
 * the boxed key that a map would need for each partition. The inbox's lock guards it.
 */
final class ChunkQueues {
  private @Nullable ChunkQueue[] buckets = new ChunkQueue[2];
  private int size;

  int size() {
    return size;
  }

  @Nullable ChunkQueue get(long key) {
    ChunkQueue queue = buckets[indexOf(key)];
    while (queue != null && queue.key != key) {
      queue = queue.nextInBucket;
    }
    return queue;
  }

  ChunkQueue getOrAdd(long key) {
    ChunkQueue queue = get(key);
    if (queue == null) {
      if (size++ == buckets.length) {
        List<ChunkQueue> all = toList();
        buckets = new ChunkQueue[2 * buckets.length];
        all.forEach(this::link);
      }
      queue = new ChunkQueue(key);
      link(queue);
    }
    return queue;
  }

  void remove(ChunkQueue queue) {
    int index = indexOf(queue.key);
    if (buckets[index] == queue) {
      buckets[index] = queue.nextInBucket;
    }
    for (ChunkQueue before = buckets[index]; before != null; before = before.nextInBucket) {
      if (before.nextInBucket == queue) {
        before.nextInBucket = queue.nextInBucket;
      }
    }
    size--;
  }

  void clear() {
    buckets = new ChunkQueue[2];
    size = 0;
  }

  void forEach(Consumer<ChunkQueue> action) {
    for (ChunkQueue first : buckets) {
      for (ChunkQueue queue = first; queue != null; queue = queue.nextInBucket) {
        action.accept(queue);
      }
    }
  }

  List<ChunkQueue> toList() {
    List<ChunkQueue> all = new ArrayList<>(size);
    forEach(all::add);
    return all;
  }

  private void link(ChunkQueue queue) {
    int index = indexOf(queue.key);
    queue.nextInBucket = buckets[index];
    buckets[index] = queue;
  }

  /** A rank's partitions are often multiples of the rank count, so the key's bits are mixed. */
  private int indexOf(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(buckets.length - 1L));
  }
}

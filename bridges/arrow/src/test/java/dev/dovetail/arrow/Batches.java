package dev.dovetail.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;

/** Batches of whole numbers and of text. */
final class Batches {
  private Batches() {}

  static BigIntVector longs(BufferAllocator allocator, String name, long... values) {
    BigIntVector vector = new BigIntVector(name, allocator);
    for (int row = 0; row < values.length; row++) {
      vector.setSafe(row, values[row]);
    }
    vector.setValueCount(values.length);
    return vector;
  }

  static VarCharVector texts(BufferAllocator allocator, String name, List<String> values) {
    VarCharVector vector = new VarCharVector(name, allocator);
    for (int row = 0; row < values.size(); row++) {
      if (values.get(row) != null) {
        vector.setSafe(row, values.get(row).getBytes(UTF_8));
      }
    }
    vector.setValueCount(values.size());
    return vector;
  }

  /** Finishes a shuffle, and returns the first column of each local partition. */
  static Map<Integer, List<Long>> drain(ArrowShuffler shuffler) throws InterruptedException {
    shuffler.finish().await();
    Map<Integer, List<Long>> partitions = new TreeMap<>();
    for (int partition : shuffler.localPartitions()) {
      List<Long> values = partitions.computeIfAbsent(partition, any -> new ArrayList<>());
      shuffler.extract(
          partition,
          batch ->
              IntStream.range(0, batch.root().getRowCount())
                  .forEach(row -> values.add(((BigIntVector) batch.root().getVector(0)).get(row))));
    }
    return partitions;
  }
}

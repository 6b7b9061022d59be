package dev.dovetail.arrow;

import dev.dovetail.engine.Engine;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** The ranks and the allocator that all tests of one class use. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedRanks {
  final BufferAllocator allocator = new RootAllocator();
  Ranks ranks;
  private final int count;
  private final int memoryLimit;

  SharedRanks(int count, int memoryLimit) {
    this.count = count;
    this.memoryLimit = memoryLimit;
  }

  @BeforeAll
  void start() throws Exception {
    ranks = new Ranks(count, memoryLimit);
  }

  @AfterAll
  void stop() {
    ranks.close();
    allocator.close();
  }

  VectorSchemaRoot batch(long... keys) {
    return VectorSchemaRoot.of(Batches.longs(allocator, "customer", keys));
  }

  ArrowShuffler.Builder shuffle(Engine engine, VectorSchemaRoot like, Partitioning partitioning) {
    return ArrowShuffler.builder(engine, like.getSchema(), allocator).partitioning(partitioning);
  }
}

package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.JvmFlag;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Arrow allocators whose memory shows in a rank's statistics. Any thread may call it. */
public final class ArrowMemory {
  private ArrowMemory() {}

  /**
   * Returns a root allocator, which the caller closes. It and its children record into {@code
   * alloc-arrow}, the gauge {@code memory-arrow} and the calling thread's memory scopes. It does
   * not depend on an engine, so it lasts through resets.
   *
   * @param name labels the gauge; allocators that are open together need different names
   * @param limitBytes its own limit, apart from the engine's budget
   * @throws IllegalStateException if the JVM lacks the flag that Arrow needs
   */
  public static BufferAllocator allocator(Statistics statistics, String name, long limitBytes) {
    JvmFlag.require();
    Labels labels = Labels.of("allocator", name);
    var recorder =
        new AllocationRecorder(statistics, statistics.distribution(Catalogue.ALLOC_ARROW));
    BufferAllocator allocator = new RootAllocator(recorder, limitBytes);
    // Never unregistered: a closed allocator reads 0, and the next of its name replaces it.
    statistics.gauge(Catalogue.MEMORY_ARROW, labels, allocator::getAllocatedMemory);
    return allocator;
  }

  private record AllocationRecorder(Statistics statistics, Distribution sizes)
      implements AllocationListener {

    @Override
    public void onAllocation(long size) {
      sizes.record(size);
      statistics.allocated(size);
    }

    @Override
    public void onRelease(long size) {
      statistics.freed(size);
    }
  }
}

package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.internal.provider.BufferProvider;
import dev.dovetail.stats.Statistics;

/** Offers this module's buffers to the static methods of {@link BufferResource}. */
public final class PooledBufferProvider extends BufferProvider {
  @Override
  public BufferResource create(Statistics statistics, long limitBytes) {
    return new MemoryResource(
        new Memory(statistics, Platform.system(() -> {}), limitBytes), true, null);
  }

  @Override
  public long footprint(int size) {
    return Memory.footprint(size);
  }
}

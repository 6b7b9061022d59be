package dev.dovetail.stats;

import org.jspecify.annotations.Nullable;

/**
 * Measures what one thread allocates until it is closed, in inner scopes too. Only the thread that
 * opened it may close it. It lands in the window in which it closes, if statistics were enabled
 * both then and when it opened.
 */
public final class MemoryScope implements AutoCloseable {
  private final MemoryScopes scopes;
  private final Thread thread = Thread.currentThread();
  private final String name;
  private final boolean measuring;
  private boolean closed;
  private long heldBytes;
  private long peakBytes;
  private long totalBytes;
  private long globalPeakBytes;

  @Nullable MemoryScope outer;

  MemoryScope(MemoryScopes scopes, String name, boolean measuring) {
    this.scopes = scopes;
    this.name = name;
    this.measuring = measuring;
  }

  void changed(long bytes, long globalBytes) {
    heldBytes += bytes;
    if (bytes >= 0) {
      totalBytes = MemoryRecord.saturatedSum(totalBytes, bytes);
      peakBytes = Math.max(peakBytes, heldBytes);
      globalPeakBytes = Math.max(globalPeakBytes, globalBytes);
    }
  }

  /** Ends the scope; later calls do nothing. */
  @Override
  public void close() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "memory scope " + UserText.quote(name) + " belongs to thread " + thread.getName());
    }
    if (!closed) {
      closed = true;
      scopes.remove(this);
      if (measuring) {
        scopes.record(name, new MemoryRecord(1, peakBytes, totalBytes, globalPeakBytes));
      }
    }
  }
}

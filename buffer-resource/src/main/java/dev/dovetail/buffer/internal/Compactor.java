package dev.dovetail.buffer.internal;

import dev.dovetail.stats.Counter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Copies the live records out of sparse spill files and deletes those, on the spill thread.
 *
 * <ol>
 *   <li>It runs while the files exceed four times the live bytes plus two smallest full files.
 *   <li>It takes only files that are under a quarter live, so each byte copied reclaims three
 *       discarded ones: it writes at most a third as much as was spilled.
 *   <li>Records are copied with their checksums and keep their positions, so damage that happens
 *       before or during the copy is found when the record is read.
 *   <li>A record's old place stays valid until its copy is whole, so a failure loses nothing.
 * </ol>
 */
final class Compactor {
  private static final int SCRATCH_BYTES = 64 << 10;

  private final Segments segments;
  private final Executor spillThread;
  private final Counter compacted;
  private final RepeatedWarning failures = new RepeatedWarning();
  private final AtomicBoolean queued = new AtomicBoolean();
  private volatile boolean stopped;

  /** Bytes spilled while compaction was due, less the bytes reclaimed for them. */
  private long backlogBytes;

  Compactor(Segments segments, Executor spillThread, Counter compacted) {
    this.segments = segments;
    this.spillThread = spillThread;
    this.compacted = compacted;
  }

  /** Any thread. Each file is a task of its own, so that spills and reloads get their turn. */
  void request() {
    if (!stopped && segments.needsCompaction() && queued.compareAndSet(false, true)) {
      spillThread.execute(
          () -> {
            queued.set(false);
            compactOne();
            request();
          });
    }
  }

  /** While compaction is due, reclaims as much as is spilled, so that spilling cannot outrun it. */
  void beforeSpill(long bytes) {
    backlogBytes = segments.needsCompaction() ? backlogBytes + bytes : 0;
    while (backlogBytes > 0 && !stopped && segments.needsCompaction()) {
      long before = segments.bytesOnDisk();
      compactOne();
      backlogBytes -= before - segments.bytesOnDisk();
    }
  }

  /** Any thread. Ends a copy that is under way, so that close does not wait for it. */
  void stop() {
    stopped = true;
  }

  private void compactOne() {
    Segment source = stopped ? null : segments.beginCompaction();
    if (source == null) {
      return;
    }
    try {
      ByteBuffer scratch = ByteBuffer.allocate((int) Math.min(SCRATCH_BYTES, source.length));
      Segments.Move move;
      while ((move = segments.nextMove(source)) != null) {
        move(move, source, scratch);
      }
    } catch (IOException e) {
      if (!source.unreadable) {
        segments.suspendCompaction();
      }
      if (!stopped) {
        failures.report(
            "cannot compact spill file " + source.file.name() + ": " + DiskErrors.reason(e), null);
      }
    }
    segments.deleteIfUnused(source);
  }

  private void move(Segments.Move move, Segment source, ByteBuffer scratch) throws IOException {
    Segment target = segments.writable(Segments.Writer.COMPACTION);
    try {
      target.file.requirePresent();
      copy(move.extents(), source, target, scratch.clear());
    } catch (Throwable e) {
      segments.abandonAppend(target);
      throw e;
    }
    segments.finishMove(move, target);
    compacted.add(move.bytes());
  }

  /** Reads neighbouring records together, and gathers small ones into one write. */
  private void copy(
      List<RecordGroup.Extent> extents, Segment source, Segment target, ByteBuffer scratch)
      throws IOException {
    int next = 0;
    while (next < extents.size()) {
      long from = extents.get(next).offset();
      long to = from;
      while (next < extents.size() && extents.get(next).offset() == to) {
        to += extents.get(next++).bytes();
      }
      while (from < to) {
        if (stopped) {
          throw new IOException("the spill store is closed");
        }
        if (!scratch.hasRemaining()) {
          target.file.append(scratch.flip());
          scratch.clear();
        }
        int bytes = (int) Math.min(scratch.remaining(), to - from);
        read(source, from, scratch.slice(scratch.position(), bytes));
        scratch.position(scratch.position() + bytes);
        from += bytes;
      }
    }
    target.file.append(scratch.flip());
  }

  private void read(Segment source, long offset, ByteBuffer into) throws IOException {
    try {
      source.file.read(offset, into);
    } catch (IOException e) {
      segments.markUnreadable(source);
      throw e;
    }
  }
}

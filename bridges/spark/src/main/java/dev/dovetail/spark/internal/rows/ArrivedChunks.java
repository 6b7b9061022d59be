package dev.dovetail.spark.internal.rows;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Shuffler;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * A partition's chunks, copied to the heap one at a time as Spark asks for them. The rest stay with
 * the engine meanwhile, where they can spill, so a partition may be larger than heap and budget.
 */
final class ArrivedChunks extends AbstractIterator<byte[]> {
  /** Ends an extraction after one chunk, since the engine pushes and Spark pulls. */
  private static final class OneTaken extends RuntimeException {
    private static final long serialVersionUID = 1;

    OneTaken() {
      super(null, null, false, false);
    }
  }

  private final Shuffler shuffler;
  private final int partition;
  private final TaskContext task;
  private byte @Nullable [] taken;
  private long rows;
  private long bytes;

  ArrivedChunks(Shuffler shuffler, int partition, TaskContext task) {
    this.shuffler = shuffler;
    this.partition = partition;
    this.task = task;
  }

  @Override
  public boolean hasNext() {
    if (taken != null) {
      return true;
    }
    task.killTaskIfInterrupted();
    try {
      shuffler.extract(partition, this::take);
      return false;
    } catch (OneTaken expected) {
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while storing partition " + partition, e);
    }
  }

  @Override
  public byte[] next() {
    byte[] chunk = hasNext() ? taken : null;
    if (chunk == null) {
      throw new NoSuchElementException();
    }
    taken = null;
    return chunk;
  }

  long rows() {
    return rows;
  }

  long bytes() {
    return bytes;
  }

  private void take(Chunk chunk) {
    taken = chunk.payload().toByteArray();
    rows += UnsafeRowPacker.rowsIn(taken);
    bytes += taken.length;
    throw new OneTaken();
  }
}

package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The few large files that hold spilled records. Only the spill thread appends and, until close,
 * deletes. The monitor guards the files' table and index, and is never held across I/O.
 */
final class Segments {
  /** No record starts beyond this, so that the index can keep offsets in an int. */
  private static final long LARGEST_FULL_FILE = 1L << 30;

  /** Each has a file of its own: records that outlived one file are likely to outlive the next. */
  enum Writer {
    SPILL,
    COMPACTION
  }

  /** The records of one group that were live when compaction chose it. */
  record Move(RecordGroup group, List<RecordGroup.Extent> extents, long bytes) {}

  private final Platform platform;
  private final SpillIndex index = new SpillIndex();
  private final Set<Segment> segments = new LinkedHashSet<>();
  private final Map<Writer, Segment> open = new EnumMap<>(Writer.class);
  private @Nullable Path folder;
  private long smallestFullBytes = 64L << 20;
  private long bytesOnDisk;

  /** After compaction failed to write, how much must be discarded before it tries again. */
  private long discardsBeforeRetry;

  private boolean failed;
  private boolean closed;

  Segments(Platform platform) {
    this.platform = platform;
  }

  synchronized void sizeFiles(long smallestFullBytes) {
    this.smallestFullBytes = smallestFullBytes;
  }

  /** The number of the next record that is appended to this file. */
  synchronized long nextNumber(Segment segment) {
    return index.nextNumber(segment);
  }

  /** Adds one record. */
  void append(Segment segment, ByteBuffer head, ByteBuffer rest) throws IOException {
    long bytes = (long) head.remaining() + rest.remaining();
    boolean whole = false;
    try {
      segment.file.requirePresent();
      segment.file.append(head);
      if (rest.hasRemaining()) {
        segment.file.append(rest);
      }
      whole = true;
    } catch (IOException e) {
      throw DiskErrors.explain("cannot write spill file " + segment.file.name(), e);
    } finally {
      if (!whole) {
        abandonAppend(segment);
      }
    }
    synchronized (this) {
      index.add(segment, bytes);
      bytesOnDisk += segments.contains(segment) ? bytes : 0;
    }
  }

  /** Gives back the space of an unfinished append. The file gets no more records. */
  void abandonAppend(Segment segment) {
    long length;
    synchronized (this) {
      open.values().remove(segment);
      failed = true;
      length = segment.length;
    }
    try {
      segment.file.truncate(length);
    } catch (IOException e) {
      // The space comes back when the file is deleted.
    }
    deleteIfUnused(segment);
  }

  synchronized SpillIndex.Location locate(long number) throws IOException {
    SpillIndex.Location location = closed ? null : index.locate(number);
    if (location == null) {
      throw new IOException("the spilled record is gone: it was discarded, or the store is closed");
    }
    return location;
  }

  /** Returns false if the record went with everything else at close. */
  boolean discard(long number) {
    Segment segment;
    synchronized (this) {
      if (closed) {
        return false;
      }
      long liveBefore = index.liveBytes();
      segment = index.discard(number);
      discardsBeforeRetry = Math.max(0, discardsBeforeRetry - (liveBefore - index.liveBytes()));
      if (segment.liveBytes > 0) {
        return true;
      }
    }
    platform.spillExecutor().execute(() -> deleteIfUnused(segment));
    return true;
  }

  synchronized boolean needsCompaction() {
    return toCompact() != null;
  }

  /** The file to compact next, which gets no more records, or null if none need be. */
  synchronized @Nullable Segment beginCompaction() {
    Segment segment = toCompact();
    if (segment != null) {
      open.values().remove(segment);
    }
    return segment;
  }

  /** Null once the file has no live record. */
  synchronized @Nullable Move nextMove(Segment source) {
    if (source.groups.isEmpty()) {
      return null;
    }
    RecordGroup group = source.groups.iterator().next();
    return new Move(group, group.liveExtents(), group.liveBytes);
  }

  /** Sends readers to the copy that was just appended to {@code target}. */
  void finishMove(Move move, Segment target) {
    synchronized (this) {
      index.move(move.group(), move.extents(), move.bytes(), target);
      bytesOnDisk += segments.contains(target) ? move.bytes() : 0;
    }
    deleteIfUnused(target);
  }

  synchronized void markUnreadable(Segment segment) {
    index.markUnreadable(segment);
  }

  /** Stops compaction until a file's worth or half of the live bytes are discarded, or a reset. */
  synchronized void suspendCompaction() {
    discardsBeforeRetry = Math.min(smallestFullBytes, (index.liveBytes() + 1) / 2);
  }

  synchronized long bytesOnDisk() {
    return bytesOnDisk;
  }

  /** Sends new records to this folder. After the first time, the spill thread prepares it. */
  void use(Path next) {
    boolean first;
    synchronized (this) {
      discardsBeforeRetry = 0;
      if (next.equals(folder) && !failed) {
        return;
      }
      first = folder == null;
      folder = next;
      open.clear();
      failed = false;
    }
    if (first) {
      try {
        platform.disk().prepare(next);
      } catch (IOException e) {
        throw new IllegalArgumentException(
            "cannot use " + next + " as the spill folder: " + DiskErrors.reason(e), e);
      }
    } else {
      platform.spillExecutor().execute(() -> prepareOrWarn(next));
    }
  }

  void close() {
    List<Segment> all;
    synchronized (this) {
      closed = true;
      open.clear();
      all = List.copyOf(segments);
    }
    all.forEach(this::delete);
  }

  /** Files grow with the data, so that a large spill needs few descriptors. */
  Segment writable(Writer writer) throws IOException {
    Path where;
    synchronized (this) {
      long full = Math.min(Math.max(smallestFullBytes, index.liveBytes() / 4), LARGEST_FULL_FILE);
      Segment current = open.get(writer);
      if (current != null && current.length < full) {
        return current;
      }
      if (closed || folder == null) {
        throw new IOException(closed ? "the spill store is closed" : "no spill folder is set");
      }
      where = folder;
    }
    Disk.SpillFile file;
    try {
      file = platform.disk().create(where);
    } catch (IOException e) {
      synchronized (this) {
        failed = true;
      }
      throw DiskErrors.explain("cannot create a spill file in " + where, e);
    }
    synchronized (this) {
      if (!closed) {
        Segment segment = new Segment(file);
        segments.add(segment);
        open.put(writer, segment);
        return segment;
      }
    }
    file.delete();
    throw new IOException("the spill store is closed");
  }

  void deleteIfUnused(Segment segment) {
    synchronized (this) {
      if (segment.liveBytes > 0 || !segments.contains(segment)) {
        return;
      }
      open.values().remove(segment);
    }
    delete(segment);
  }

  private @Nullable Segment toCompact() {
    return closed || discardsBeforeRetry > 0 ? null : index.toCompact(2 * smallestFullBytes);
  }

  private void delete(Segment segment) {
    try {
      segment.file.delete();
    } catch (IOException e) {
      DiskErrors.warn("cannot delete spill file " + segment.file.name(), e);
    }
    synchronized (this) {
      if (segments.remove(segment)) {
        bytesOnDisk -= segment.length;
      }
    }
  }

  private void prepareOrWarn(Path next) {
    try {
      platform.disk().prepare(next);
    } catch (IOException e) {
      DiskErrors.warn("cannot use " + next + " as the spill folder", e);
    }
  }
}

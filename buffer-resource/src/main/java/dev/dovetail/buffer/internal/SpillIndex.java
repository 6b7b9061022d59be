package dev.dovetail.buffer.internal;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where each live record is, and which files are sparse. It does no I/O, and no call visits more
 * than one group. Guarded by {@link Segments}.
 */
final class SpillIndex {
  /** A file is sparse when it is more than this many times the size of its live records. */
  static final int SPARSE_FACTOR = 4;

  record Location(Disk.SpillFile file, long offset) {}

  private final Map<Long, RecordGroup> groups = new HashMap<>();
  private final Set<Segment> sparse = new LinkedHashSet<>();
  private @Nullable Segment lastWritten;
  private long nextNumber = 1;
  private long liveBytes;

  /** The size of the files that hold a live record. The others are about to be deleted. */
  private long usedFileBytes;

  /** The number of the record that {@link #add} takes next. A new file begins a new group. */
  long nextNumber(Segment segment) {
    if (segment != lastWritten) {
      lastWritten = segment;
      nextNumber = (RecordGroup.keyOf(nextNumber) + 1) * RecordGroup.CAPACITY;
    }
    return nextNumber;
  }

  void add(Segment segment, long bytes) {
    long number = nextNumber++;
    RecordGroup group = groups.get(RecordGroup.keyOf(number));
    if (group == null) {
      group = new RecordGroup(number, segment, segment.length);
      groups.put(RecordGroup.keyOf(number), group);
      segment.groups.add(group);
    }
    group.add(bytes);
    resize(segment, bytes, bytes);
  }

  /** Null if the record is not live. */
  @Nullable Location locate(long number) {
    RecordGroup group = groups.get(RecordGroup.keyOf(number));
    int entry = group == null ? -1 : group.find(number);
    return group == null || entry < 0
        ? null
        : new Location(group.segment.file, group.offsetOf(entry));
  }

  /** Returns the file that held the record. */
  Segment discard(long number) {
    RecordGroup group = groups.get(RecordGroup.keyOf(number));
    int entry = group == null ? -1 : group.find(number);
    if (group == null || entry < 0) {
      throw new IllegalStateException("a spilled record was discarded twice");
    }
    resize(group.segment, 0, -group.discard(entry));
    if (group.liveBytes == 0) {
      groups.remove(RecordGroup.keyOf(number));
      group.segment.groups.remove(group);
    }
    return group.segment;
  }

  /** Notes that a group's extents, {@code bytes} in all, were appended to {@code target}. */
  void move(RecordGroup group, List<RecordGroup.Extent> copied, long bytes, Segment target) {
    if (group.liveBytes > 0) {
      resize(group.segment, 0, -group.liveBytes);
      group.segment.groups.remove(group);
      group.relocate(copied, target, target.length);
      target.groups.add(group);
    }
    resize(target, bytes, group.liveBytes);
  }

  void markUnreadable(Segment segment) {
    segment.unreadable = true;
    sparse.remove(segment);
  }

  /** A sparse file, if all files exceed the factor times the live bytes by more than the slack. */
  @Nullable Segment toCompact(long slackBytes) {
    boolean over = usedFileBytes - SPARSE_FACTOR * liveBytes > slackBytes;
    return over && !sparse.isEmpty() ? sparse.iterator().next() : null;
  }

  long liveBytes() {
    return liveBytes;
  }

  private void resize(Segment segment, long moreLength, long moreLive) {
    usedFileBytes -= segment.liveBytes > 0 ? segment.length : 0;
    segment.length += moreLength;
    segment.liveBytes += moreLive;
    liveBytes += moreLive;
    usedFileBytes += segment.liveBytes > 0 ? segment.length : 0;
    if (segment.liveBytes > 0
        && SPARSE_FACTOR * segment.liveBytes < segment.length
        && !segment.unreadable) {
      sparse.add(segment);
    } else {
      sparse.remove(segment);
    }
  }
}

package dev.dovetail.buffer.internal;

import java.util.LinkedHashSet;
import java.util.Set;

/** One spill file and the records that are live in it. Guarded by {@link Segments}. */
final class Segment {
  final Disk.SpillFile file;
  final Set<RecordGroup> groups = new LinkedHashSet<>();
  long length;
  long liveBytes;

  /** Compaction could not read it, and does not try again. */
  boolean unreadable;

  Segment(Disk.SpillFile file) {
    this.file = file;
  }
}

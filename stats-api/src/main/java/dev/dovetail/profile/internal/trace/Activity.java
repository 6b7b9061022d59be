package dev.dovetail.profile.internal.trace;

/**
 * What a rank did over a whole window, in a fixed number of time slices that double in length as
 * the window grows. Not thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // The constants name the columns of one flat array.
public final class Activity {
  /** The order is part of the saved format. */
  public enum Track {
    /** Nanoseconds between opening an operation and the finish call. */
    INSERTING,
    /** Nanoseconds between the finish call and the end. */
    WAITING,
    SPILL,
    GC,
    /** One more than the most bytes seen in use; zero when the slice has no sample. */
    MEMORY,
    /** The process stood still, and not for a collection. Format 1 lacks it. */
    PAUSED
  }

  public static final int SLICES = 256;
  public static final int TRACKS = Track.values().length;
  public static final int FIRST_SHIFT = 14;
  public static final int LAST_SHIFT = 54;

  private final long origin;
  private final long[] values;
  private int shift;

  public Activity(long origin) {
    this(origin, FIRST_SHIFT, new long[SLICES * TRACKS]);
  }

  /** Takes over the array, which holds each track of each slice; a slice lasts 2^shift ns. */
  public Activity(long origin, int shift, long[] values) {
    this.origin = origin;
    this.shift = shift;
    this.values = values;
  }

  /** Returns the instant, on the rank's own clock, at which the first slice starts. */
  public long origin() {
    return origin;
  }

  public long sliceNanos() {
    return 1L << shift;
  }

  public long get(Track track, int slice) {
    return values[slice * TRACKS + track.ordinal()];
  }

  public void add(Track track, long from, long to) {
    long at = Math.max(0, from - origin);
    long end = to - origin;
    if (end <= at || !growTo(end)) {
      return;
    }
    while (at < end) {
      int slice = (int) (at >> shift);
      long next = Math.min(end, (slice + 1L) << shift);
      values[slice * TRACKS + track.ordinal()] += next - at;
      at = next;
    }
  }

  public void memory(long now, long usedBytes) {
    long at = Math.max(0, now - origin);
    if (growTo(at)) {
      int index = (int) (at >> shift) * TRACKS + Track.MEMORY.ordinal();
      values[index] = Math.max(values[index], usedBytes + 1);
    }
  }

  private boolean growTo(long offset) {
    while (offset >> shift >= SLICES) {
      if (shift == LAST_SHIFT) {
        return false;
      }
      shift++;
      for (int i = 0; i < values.length; i++) {
        int track = i % TRACKS;
        int left = 2 * (i - track) + track;
        if (left >= values.length) {
          values[i] = 0;
        } else if (track == Track.MEMORY.ordinal()) {
          values[i] = Math.max(values[left], values[left + TRACKS]);
        } else {
          values[i] = values[left] + values[left + TRACKS];
        }
      }
    }
    return true;
  }

  public Activity copy() {
    return new Activity(origin, shift, values.clone());
  }
}

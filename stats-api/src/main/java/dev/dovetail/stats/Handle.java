package dev.dovetail.stats;

import org.jspecify.annotations.Nullable;

/** The fast path of recording, kept in the handle itself because every load on it counts. */
abstract class Handle {
  final Recorder recorder;

  /** The recorder's rings; while disabled, an array that stays empty, so no flag need be read. */
  volatile @Nullable ThreadRing[] rings;

  Handle(Recorder recorder) {
    this.recorder = recorder;
    rings = Recorder.NO_RINGS;
  }

  final void append(long value) {
    Thread thread = Thread.currentThread();
    // A plain read will do: a ring names this thread only after this thread has claimed it.
    ThreadRing ring = rings[(int) thread.getId() & (Recorder.RINGS - 1)];
    if (ring != null && ring.isOwnedBy(thread) && value >= 0 && ring.offer(value)) {
      return;
    }
    if (recorder.isEnabled()) {
      recorder.recordSlowly(thread, value);
    }
  }
}

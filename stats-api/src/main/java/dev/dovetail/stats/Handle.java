package dev.dovetail.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The fast path of recording, kept in the handle itself because every load on it counts. */
abstract class Handle {
  private static final VarHandle RINGS;

  static {
    try {
      RINGS = MethodHandles.lookup().findVarHandle(Handle.class, "rings", ThreadRing[].class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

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
    @Nullable ThreadRing[] table = rings;
    ThreadRing ring = table[(int) thread.getId() & (table.length - 1)];
    if (ring != null && ring.isOwnedBy(thread) && value >= 0 && ring.offer(value)) {
      return;
    }
    if (recorder.isEnabled()) {
      recorder.recordSlowly(this, thread, value);
    }
  }

  /** Leaves a disabled handle disabled. */
  final void replaceRings(@Nullable ThreadRing[] present, @Nullable ThreadRing[] next) {
    RINGS.compareAndSet(this, present, next);
  }
}

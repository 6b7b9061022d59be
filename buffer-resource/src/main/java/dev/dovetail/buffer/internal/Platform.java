package dev.dovetail.buffer.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Everything a {@link Memory} needs of the outside world.
 *
 * @param spillExecutor runs tasks one at a time, in order
 * @param pause sleeps for about so many nanoseconds, or less if the thread is unparked or
 *     interrupted. A simulator takes its steps here.
 */
public record Platform(
    LongSupplier nanoClock, Disk disk, Executor spillExecutor, LongConsumer pause) {
  /**
   * The real clock, disk and spill thread for one {@link Memory}, whose close ends the spill
   * thread.
   *
   * @param beforePark runs on a waiting thread each time it is about to sleep
   */
  public static Platform system(Runnable beforePark) {
    return new Platform(
        System::nanoTime,
        new LocalDisk(),
        new SpillThread(),
        nanos -> {
          beforePark.run();
          LockSupport.parkNanos(nanos);
        });
  }
}

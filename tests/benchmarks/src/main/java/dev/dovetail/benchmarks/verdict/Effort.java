package dev.dovetail.benchmarks.verdict;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/** The two ways in which a job spends time. */
final class Effort {
  private static final int ROUNDS = 5_000;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private long state = 1;

  /**
   * Computes for so long on a core, which takes longer when it shares one. A fixed count of
   * instructions would do too, but a virtual machine's speed differs between two runs by more than
   * the errors that are measured.
   */
  void compute(long nanos) {
    for (long due = threads.getCurrentThreadCpuTime() + nanos;
        threads.getCurrentThreadCpuTime() < due; ) {
      for (int round = 0; round < ROUNDS; round++) {
        state ^= state << 13;
        state ^= state >>> 7;
      }
    }
  }

  static void sleep(long nanos) {
    long due = System.nanoTime() + nanos;
    for (long left = nanos; left > 0; left = due - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}

package dev.dovetail.engine.internal.telemetry.trace;

import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import org.jspecify.annotations.Nullable;

/** What one thread has done since its last point. Only that thread writes it. */
final class ThreadSteps {
  static final long NEVER = Long.MIN_VALUE;

  /** Asking the kernel takes about 15 microseconds, so only longer steps and waits are worth it. */
  private static final long PROBE_NANOS = 2_000_000;

  final long thread = Thread.currentThread().getId();
  long since = NEVER;
  long window = -1;
  long lastCall = -1;

  /** The query of its last point, if that had one. */
  @Nullable StretchSample query;

  long waitBeganAt = NEVER;
  long waited;
  long blocked;
  long consuming;
  long consumedUntil;
  long stalled;
  long untraced;

  /** The receiver that last had no room, or -1. */
  int refusedBy = -1;

  /** Whether it inserts for a call that another thread opened. */
  boolean helping;

  /** Which step of the rank its amounts as a helper belong to. */
  long helpedStep;

  long cpu;
  long runDelay;
  long waitRunDelay;

  /** Of the receivers that blocked it, the one that did so for most of the time, if one did. */
  private int blockedBy;

  private long blockedLead;
  private long busySince = NEVER;
  private long probedAt = NEVER;
  private long cpuTotal;
  private long runDelayTotal;

  void addBlocked(long nanos) {
    int receiver = Math.max(0, refusedBy);
    blocked += nanos;
    blockedLead += receiver == blockedBy ? nanos : -nanos;
    if (blockedLead < 0) {
      blockedBy = receiver;
      blockedLead = -blockedLead;
    }
  }

  int blockedBy() {
    return blockedBy;
  }

  /** Ends a run of own work or a wait, and adds what the kernel says about it if it was long. */
  void probe(HostProbe host, long now, boolean wasWaiting) {
    long began = busySince;
    busySince = now;
    if (began != NEVER && now - began < PROBE_NANOS) {
      return;
    }
    long cpuNow = host.cpuNanos();
    long delayNow = host.runDelayNanos();
    if (began != NEVER) {
      long delay = Math.max(0, Math.min(now - began, delayNow - runDelayTotal));
      if (wasWaiting) {
        waitRunDelay += delay;
      } else {
        runDelay += delay;
        // The short runs and waits since the last reading were spent on a core.
        cpu += Math.max(0, cpuNow - cpuTotal - (began - probedAt));
      }
    }
    probedAt = now;
    cpuTotal = cpuNow;
    runDelayTotal = delayNow;
  }

  /** Adds the step that ends at a point, and returns its row. */
  int addTo(Rows steps, int point, long call, long at) {
    int row = steps.add();
    steps.set(row, StepRow.THREAD, thread);
    steps.set(row, StepRow.POINT, point);
    steps.set(row, StepRow.CALL, call);
    steps.set(row, StepRow.AT, at);
    steps.set(row, StepRow.SINCE, since == NEVER ? at : since);
    steps.set(row, StepRow.WAITED, waited);
    steps.set(row, StepRow.BLOCKED, blocked);
    steps.set(row, StepRow.BLOCKED_BY, blockedBy);
    steps.set(row, StepRow.CONSUMING, consuming);
    steps.set(row, StepRow.STALLED, stalled);
    steps.set(row, StepRow.UNTRACED, untraced);
    steps.set(row, StepRow.CPU, cpu);
    steps.set(row, StepRow.RUN_DELAY, runDelay);
    steps.set(row, StepRow.WAIT_RUN_DELAY, waitRunDelay);
    return row;
  }

  void beginStep(long at) {
    since = at;
    waited =
        blocked = blockedLead = consuming = stalled = untraced = cpu = runDelay = waitRunDelay = 0;
    refusedBy = -1;
    helping = false;
  }
}

package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/** One end of a point-to-point message. Cancelling it concerns this rank alone. */
public abstract class Transfer<T extends @Nullable Object> extends Completion<T> {
  /** The operation number that messages travel under. */
  public static final int OPERATION = 0;

  final int peer;
  final int tag;
  @Nullable Failure cancellation;
  private final int epoch;
  private final JobRanks job;
  private final Lifecycle state;

  Transfer(JobRanks job, Lifecycle state, Waits waits, int epoch, int peer, int tag) {
    super(waits, BlockCause.MESSAGE);
    this.job = job;
    this.state = state;
    this.epoch = epoch;
    this.peer = peer;
    this.tag = tag;
  }

  /** In the loop: fails it, if it is waiting and can still be stopped. */
  abstract void abort(Failure cause);

  /** In the loop: returns why it cannot start. */
  final @Nullable Failure refusal() {
    Failure refusal = state.refusal(epoch);
    return refusal != null ? refusal : cancellation;
  }

  @Override
  protected final void cancelInLoop(String reason) {
    abort(job.blame(Failure.Kind.CANCELLED, job.self(), "cancelled " + title() + ": " + reason));
  }

  @Override
  protected final long timeoutNanos() {
    return state.settings().timeoutNanos();
  }
}

package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The state of one rank's engine. It sends nothing and ends no work; its callers do that.
 *
 * <pre>
 *            beginEpoch                resume
 * (start) ------------> RESETTING ------------> RUNNING
 *                         ^   | propose           | propose
 *              beginEpoch |   v                   |
 *                         |  AGREEING <-----------'
 *                         |   | decide  ^ propose, if it is fatal and the last was not
 *                         |   v         |
 *                         '- FAILED ----'
 * </pre>
 *
 * A reset also leads from RUNNING to RESETTING, and {@link #close} from anywhere to CLOSED. No
 * reset follows a fatal failure: a peer is gone, or a connection cannot be trusted.
 */
public final class Lifecycle {
  /** Work runs while RUNNING, and also while RESETTING, since peers that have resumed may send. */
  public enum State {
    RESETTING,
    RUNNING,
    AGREEING,
    FAILED,
    CLOSED
  }

  private final int rank;
  private final EngineListener listener;
  private State state = State.RESETTING;
  private volatile EpochSettings settings;
  private int epoch = -1;

  /** Outlasts RESETTING if a failure is proposed before every rank has joined. */
  private boolean changingEpoch;

  private @Nullable Failure cause;
  private boolean proposedAsFatal;
  private @Nullable Failure fatal;
  private volatile @Nullable Failure firstFailure;
  private volatile boolean decided;

  public Lifecycle(int rank, EpochSettings settings, EngineListener listener) {
    this.rank = rank;
    this.settings = settings;
    this.listener = listener;
  }

  public State state() {
    return state;
  }

  /** Returns how many resets this rank has begun. */
  public int epoch() {
    return epoch;
  }

  /** Any thread may call it. */
  public EpochSettings settings() {
    return settings;
  }

  public boolean acceptsWork() {
    return cause == null;
  }

  public boolean isAgreeing() {
    return state == State.AGREEING;
  }

  boolean isAgreeingOnFatal() {
    return isAgreeing() && proposedAsFatal;
  }

  /** Returns whether an epoch has begun here that some rank has yet to join. */
  public boolean isChangingEpoch() {
    return changingEpoch;
  }

  /** Returns why no work can run, once that is agreed. */
  public @Nullable Failure agreedCause() {
    return isAgreeing() ? null : cause;
  }

  /** Returns why no reset can succeed any more. */
  @Nullable Failure fatalCause() {
    return fatal;
  }

  /** Returns the epoch's first failure that nobody asked for. Any thread may call it. */
  public @Nullable Failure firstFailure() {
    return firstFailure;
  }

  /** Returns whether a failure of this epoch is agreed, or none will be. Any thread may call it. */
  public boolean isDecided() {
    return decided;
  }

  /** Returns why work from a context of some epoch cannot begin, if that is known by now. */
  public @Nullable Failure refusal(int workEpoch) {
    Failure agreed = agreedCause();
    return agreed != null || workEpoch == epoch
        ? agreed
        : Failure.of(
            Failure.Kind.RESET,
            rank,
            "this context is from before a reset: ask the engine for its present one");
  }

  /** Keeps a failure, of one operation or of all, if it is the first that nobody asked for. */
  public void recordFailure(Failure failure) {
    boolean askedFor =
        switch (failure.kind()) {
          case CANCELLED, RESET -> true;
          case CLOSED -> failure.rank().orElse(-1) == rank;
          default -> false;
        };
    if (!askedFor && firstFailure == null) {
      firstFailure = failure;
      listener.firstFailure(failure);
    }
  }

  /** Begins to agree on a failure; returns false if one that is as grave is known. */
  boolean propose(Failure proposal, boolean isFatal) {
    if (fatal != null || (cause != null && (proposedAsFatal || !isFatal))) {
      return false;
    }
    state = State.AGREEING;
    cause = proposal;
    proposedAsFatal = isFatal;
    return true;
  }

  /** Ends the agreement, and returns what work fails with. */
  Failure decide(Failure agreed) {
    require(isAgreeing(), "decide");
    // The first cause is kept: a peer that dies after giving up has not changed the reason.
    Failure earlier = firstFailure;
    Failure kept = decided && earlier != null ? earlier : agreed;
    state = State.FAILED;
    cause = kept;
    fatal = proposedAsFatal ? agreed : null;
    recordFailure(kept);
    if (earlier != null && !earlier.equals(agreed)) {
      listener.laterFailure(agreed);
    }
    decided = true;
    return kept;
  }

  /** Begins the first epoch or the next, which mends a failure that is not fatal. */
  void beginEpoch(EpochSettings next) {
    require(fatal == null && !isAgreeing() && !changingEpoch, "begin an epoch");
    state = State.RESETTING;
    epoch++;
    settings = next;
    changingEpoch = true;
    cause = null;
    firstFailure = null;
    decided = false;
  }

  /** Every rank has joined the epoch. */
  void resume() {
    require(changingEpoch && fatal == null, "resume");
    changingEpoch = false;
    state = state == State.RESETTING ? State.RUNNING : state;
  }

  /** Refuses all work for good, and returns with what: an earlier failure, or else this one. */
  public Failure close(Failure why) {
    state = State.CLOSED;
    fatal = fatal == null ? why : fatal;
    Failure kept = cause == null ? why : cause;
    cause = kept;
    decided = true;
    return kept;
  }

  private void require(boolean allowed, String transition) {
    if (!allowed) {
      throw new IllegalStateException("cannot " + transition + " while " + state);
    }
  }
}

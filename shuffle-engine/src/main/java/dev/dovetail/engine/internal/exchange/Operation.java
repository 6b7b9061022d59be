package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shuffle or collective as the user's threads hold it. They set it up, then pass it to the loop,
 * which binds it to the {@link Exchange} that peers may have begun already.
 */
public final class Operation<T extends @Nullable Object> extends Completion<T> {
  /** What the user's threads can ask of the loop, which calls these. */
  interface Supervisor {
    String missing(Exchange exchange);

    void cancel(Operation<?> operation, String reason);

    void fail(Operation<?> operation, Failure cause);

    /** An insert has found no room at its receiver for the engine's timeout. */
    void onInsertTimeout(Operation<?> operation, int owner);
  }

  /** Names that start so are the engine's own, and stay out of statistics and profile. */
  public static final String OWN_PREFIX = "dovetail.";

  private static final long ABANDON_NANOS = 5_000_000_000L;
  private static final byte[] NOTHING = {};

  final long serial;
  final String name;
  final OperationShape shape;
  final ReadyEpoch epoch;
  final long beganAt;

  /** Ends a wait for memory once the operation has failed. */
  final Runnable failureCheck = this::throwIfFailed;

  /** The peers that it hears from and sends to; null stands for all. */
  @Nullable BitSet sources;

  @Nullable BitSet destinations;

  /** What a collective sends directly, and to whom: one rank, or all if that is negative. */
  private byte[] contribution = NOTHING;

  private int receiver = -1;

  /** Null unless it is relayed. */
  @Nullable RelaySteps steps;

  private @Nullable Consumer<Inbox> onReceived;

  /** Set by the user's thread before it publishes the finish. */
  volatile boolean finishing;

  long finishedAt;
  volatile @Nullable Exchange exchange;

  /** A cancel that overtook the open. */
  @Nullable Failure earlyFailure;

  /** The user has closed it, so nothing that it receives will be taken. */
  volatile boolean abandoned;

  private final Supervisor supervisor;

  /** Hears what users' threads do with it. */
  final CallerListener listener;

  final @Nullable QueryScope query;
  final @Nullable Account account;

  private boolean endReported;

  Operation(
      long serial,
      String name,
      OperationShape shape,
      ReadyEpoch epoch,
      long beganAt,
      Waits waits,
      Supervisor supervisor,
      Caller caller) {
    super(waits, isOwn(name) ? BlockCause.GATHER : null);
    this.serial = serial;
    this.listener = isOwn(name) ? CallerListener.NONE : caller.listener();
    this.query = caller.query();
    this.account = caller.account();
    this.name = name;
    this.shape = shape;
    this.epoch = epoch;
    this.beganAt = beganAt;
    this.supervisor = supervisor;
  }

  public static boolean isOwn(String name) {
    return name.startsWith(OWN_PREFIX);
  }

  public boolean isOwn() {
    return isOwn(name);
  }

  /** Before it is opened: makes it wait only for some peers. */
  public void restrict(BitSet from, BitSet to) {
    sources = from;
    destinations = to;
  }

  /**
   * Before it is opened: makes it a collective, whose array nobody may change any more.
   *
   * @param to the one rank that gets the bytes, or -1 for all
   * @param toResult gets, in the loop, what came by sender; must close that and end the operation
   */
  public void contribute(byte[] bytes, int to, Consumer<Inbox> toResult) {
    contribution = bytes;
    receiver = to;
    onReceived = toResult;
    finishing = true;
    finishedAt = beganAt;
  }

  /** As {@link #contribute}, for a collective that travels along the tree. */
  public void relay(RelaySteps relaySteps, Consumer<Inbox> toResult) {
    contribute(NOTHING, -1, toResult);
    steps = relaySteps;
  }

  /** From any thread: fails one that is open here on every rank. */
  public void failEverywhere(Failure cause) {
    threads.tasks.execute(() -> supervisor.fail(this, cause));
  }

  boolean isCollective() {
    return onReceived != null;
  }

  byte[] contributionTo(int peer) {
    return receiver < 0 || receiver == peer ? contribution : NOTHING;
  }

  /** Returns the payload that came from a peer, once all has. */
  public long receivedBytes(int peer) {
    return Objects.requireNonNull(exchange).peers[peer].receivedBytes;
  }

  /** Cancels it unless it has ended, and releases whatever it received. */
  void abandon() {
    abandoned = true;
    if (!isDone()) {
      cancel("it was closed before it had ended");
      threads.driver.awaitUnlessDriving(this, ABANDON_NANOS);
    }
    Inbox inbox = inbox();
    if (inbox != null) {
      inbox.close();
    }
  }

  public boolean sendsTo(int peer) {
    return destinations == null || destinations.get(peer);
  }

  boolean hearsFrom(int peer) {
    return sources == null || sources.get(peer);
  }

  /** Returns true to the first caller alone. */
  synchronized boolean beginFinish(LoopClock clock) {
    if (finishing) {
      return false;
    }
    finishedAt = clock.read();
    finishing = true;
    return true;
  }

  void reportInsertTimeout(int owner) {
    threads.tasks.execute(() -> supervisor.onInsertTimeout(this, owner));
  }

  /** In the loop: its exchange has succeeded. */
  void complete(Inbox received) {
    if (onReceived != null) {
      onReceived.accept(received);
      return;
    }
    if (abandoned) {
      received.close();
    }
    succeed(null);
  }

  /** Returns what it has received; null until the loop has opened it, or if it never will. */
  @Nullable Inbox inbox() {
    Exchange bound = exchange;
    return bound == null ? null : bound.inbox;
  }

  @Override
  public String title() {
    return shortTitle() + (query == null ? "" : " of " + query.title());
  }

  String shortTitle() {
    return shape.kind().label() + " \"" + name + "\"";
  }

  @Override
  protected void onWaitBegan() {
    listener.waitBegan();
  }

  @Override
  protected void onWaitEnded() {
    reportWaitEnded(isDone());
  }

  @Override
  protected void onStageCompleting() {
    listener.stageCompleting(serial);
  }

  /** Two threads that race may both report the end, which does no harm. */
  void reportWaitEnded(boolean sawEnd) {
    listener.waitEnded(sawEnd && !endReported ? serial : -1);
    endReported |= sawEnd;
  }

  @Override
  protected String missing() {
    Exchange bound = exchange;
    return bound == null ? "this rank has yet to start it" : supervisor.missing(bound);
  }

  @Override
  protected void cancelInLoop(String reason) {
    supervisor.cancel(this, reason);
  }
}

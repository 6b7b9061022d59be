package dev.dovetail.engine.internal.loop;

import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of asynchronous work, with the contract of the public {@code Work}. The first outcome
 * stands. Any thread may call it.
 */
public abstract class Completion<T extends @Nullable Object> implements BooleanSupplier {

  private static final long EXPLAIN_NANOS = 500_000_000;

  protected final Threads threads;
  private final Waits waits;
  private final @Nullable BlockCause blockCause;
  private volatile boolean done;
  private volatile boolean wanted;
  private @Nullable T value;
  private @Nullable Failure failure;
  private @Nullable CompletableFuture<T> future;

  /** Takes the cause to report waits under, or null if an operation's events account for them. */
  protected Completion(Waits waits, @Nullable BlockCause blockCause) {
    this.threads = waits.threads;
    this.waits = waits;
    this.blockCause = blockCause;
  }

  /** Returns how messages call it, such as {@code shuffle "orders"}. */
  public abstract String title();

  /** In the loop: says which ranks it is waiting for, and for what. */
  protected abstract String missing();

  /** In the loop: ends it on the user's request, unless it has ended. */
  protected abstract void cancelInLoop(String reason);

  /** Returns the bound of {@link #await()}, for work that the loop does not time by itself. */
  protected long timeoutNanos() {
    return Long.MAX_VALUE;
  }

  /** Ends work for which {@link #timeoutNanos} has run out, unless its end is already near. */
  protected void expire(String explanation) throws InterruptedException {}

  /** These three report the waits of work that has no {@link BlockCause}, on the waiting thread. */
  protected void onWaitBegan() {}

  protected void onWaitEnded() {}

  protected void onStageCompleting() {}

  public final T await(Duration timeout) throws InterruptedException, TimeoutException {
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    if (!block(nanos)) {
      String text = explain(nanos);
      if (!done) {
        throw new TimeoutException(text);
      }
    }
    return result();
  }

  public final T await() throws InterruptedException {
    long nanos = timeoutNanos();
    while (!block(nanos)) {
      expire(explain(nanos));
    }

    return result();
  }

  public final boolean isDone() {
    return done;
  }

  @Override
  public final boolean getAsBoolean() {
    return done;
  }

  public final void cancel(String reason) {
    Objects.requireNonNull(reason, "reason");
    if (!done) {
      threads.tasks.execute(() -> cancelInLoop(reason));
    }
  }

  public final CompletionStage<T> stage() {
    wanted = true;
    CompletableFuture<T> stage;
    boolean ended;
    synchronized (this) {
      ended = done && future == null;
      stage = future == null ? new CompletableFuture<>() : future;
      future = stage;
    }
    if (ended) {
      publish(stage);
    }
    threads.driver.handBack();
    return stage.minimalCompletionStage();
  }

  /** Returns whether a thread has begun to wait for it, or has asked for its stage. */
  public final boolean isWanted() {
    return wanted;
  }

  /** Returns why it failed; null while it runs and after success. */
  public final @Nullable Failure failure() {
    return done ? failure : null;
  }

  public final void throwIfFailed() {
    Failure cause = failure();
    if (cause != null) {
      throw waits.exception(cause);
    }
  }

  /** Returns false if it had ended already. */
  public final boolean succeed(@Nullable T result) {
    return end(result, null);
  }

  public final void fail(Failure cause) {
    end(null, cause);
  }

  private boolean end(@Nullable T result, @Nullable Failure cause) {
    CompletableFuture<T> stage;
    synchronized (this) {
      if (done) {
        return false;
      }
      value = result;
      failure = cause;
      done = true;
      stage = future;
    }
    if (!threads.driver.isDriving()) {
      threads.driver.wake();
    }
    if (stage != null) {
      threads.callbacks.execute(
          () -> {
            onStageCompleting();
            publish(stage);
          });
    }
    return true;
  }

  private void publish(CompletableFuture<T> stage) {
    if (failure == null) {
      stage.complete(result());
    } else {
      stage.completeExceptionally(waits.exception(failure));
    }
  }

  private boolean block(long nanos) throws InterruptedException {
    wanted = !done;
    if (blockCause != null) {
      return waits.await(blockCause, this, nanos);
    }
    if (!done) {
      onWaitBegan();
    }
    try {
      return waits.await(this, nanos);
    } finally {
      onWaitEnded();
    }
  }

  @SuppressWarnings("NullAway") // null is the value only of work without a result
  private T result() {
    throwIfFailed();
    return value;
  }

  private String explain(long waitedNanos) throws InterruptedException {
    CompletableFuture<String> answer = new CompletableFuture<>();
    threads.tasks.execute(() -> answer.complete(missing()));
    threads.driver.await(answer::isDone, EXPLAIN_NANOS);
    return "%s did not end within %s: %s"
        .formatted(
            title(),
            Durations.format(waitedNanos),
            answer.getNow("this rank's progress loop is held up"));
  }
}

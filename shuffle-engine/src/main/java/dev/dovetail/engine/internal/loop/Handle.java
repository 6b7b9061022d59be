package dev.dovetail.engine.internal.loop;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Work}. The first outcome stands. Any thread may call it. */
public abstract class Handle<T extends @Nullable Object> implements Work<T>, BooleanSupplier {
  private static final long EXPLAIN_NANOS = 500_000_000;

  protected final Threads threads;
  private volatile boolean done;
  private @Nullable T value;
  private @Nullable Failure failure;
  private @Nullable CompletableFuture<T> future;

  protected Handle(Threads threads) {
    this.threads = threads;
  }

  /** Returns how messages call it, such as {@code shuffle "orders"}. */
  public abstract String title();

  /** In the loop: says which ranks it is waiting for, and for what. */
  protected abstract String missing();

  /** In the loop: ends it on the user's request, unless it has ended. */
  protected abstract void cancelInLoop(String reason);

  /** Returns the bound of {@link #await()}, for work that the loop does not time by itself. */
  protected long patienceNanos() {
    return Long.MAX_VALUE;
  }

  /** Waits for the end. Work that no operation's statistics cover times the wait here. */
  protected boolean block(long nanos) throws InterruptedException {
    return threads.driver.await(this, nanos);
  }

  /** Ends work for which {@link #patienceNanos} has run out, unless its end is already near. */
  protected void expire(String explanation) throws InterruptedException {}

  @Override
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

  @Override
  public final T await() throws InterruptedException {
    long nanos = patienceNanos();
    while (!block(nanos)) {
      expire(explain(nanos));
    }

    return result();
  }

  @Override
  public final boolean isDone() {
    return done;
  }

  @Override
  public final boolean getAsBoolean() {
    return done;
  }

  @Override
  public final void cancel(String reason) {
    Objects.requireNonNull(reason, "reason");
    if (!done) {
      threads.tasks.execute(() -> cancelInLoop(reason));
    }
  }

  @Override
  public final CompletionStage<T> stage() {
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

  /** Returns why it failed; null while it runs and after success. */
  public final @Nullable Failure failure() {
    return done ? failure : null;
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
      threads.callbacks.execute(() -> publish(stage));
    }
    return true;
  }

  private void publish(CompletableFuture<T> stage) {
    try {
      stage.complete(result());
    } catch (DovetailException e) {
      stage.completeExceptionally(e);
    }
  }

  @SuppressWarnings("NullAway") // null is the value only of Work<Void>
  private T result() {
    if (failure != null) {
      throw new DovetailException(failure);
    }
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

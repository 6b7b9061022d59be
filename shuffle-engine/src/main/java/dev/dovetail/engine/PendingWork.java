package dev.dovetail.engine;

import dev.dovetail.engine.internal.loop.Completion;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Work}. */
final class PendingWork<T extends @Nullable Object> implements Work<T> {
  private final Completion<T> completion;

  PendingWork(Completion<T> completion) {
    this.completion = completion;
  }

  @Override
  public T await(Duration timeout) throws InterruptedException, TimeoutException {
    return completion.await(timeout);
  }

  @Override
  public T await() throws InterruptedException {
    return completion.await();
  }

  @Override
  public boolean isDone() {
    return completion.isDone();
  }

  @Override
  public void cancel(String reason) {
    completion.cancel(reason);
  }

  @Override
  public CompletionStage<T> stage() {
    return completion.stage();
  }
}

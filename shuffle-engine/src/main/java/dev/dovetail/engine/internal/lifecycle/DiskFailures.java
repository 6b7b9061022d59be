package dev.dovetail.engine.internal.lifecycle;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.loop.FailureExceptions;
import dev.dovetail.engine.internal.loop.Tasks;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.function.Consumer;

/** Carries a failure of the spill files, which any thread may meet, to the loop. */
public final class DiskFailures {
  private final JobRanks ranks;
  private final Tasks tasks;
  private final FailureExceptions exceptions;
  private Consumer<Failure> handler = failure -> {};

  public DiskFailures(JobRanks ranks, Tasks tasks, FailureExceptions exceptions) {
    this.ranks = ranks;
    this.tasks = tasks;
    this.exceptions = exceptions;
  }

  /** Before the loop starts: sets what the loop does with each. */
  public void onFailure(Consumer<Failure> inLoop) {
    handler = inLoop;
  }

  /** Fails the engine on every rank before the caller's next command; returns with what. */
  public Failure raise(Throwable cause) {
    String reason = cause instanceof IOException ? cause.getMessage() : cause.toString();
    String text = ranks.name(ranks.self()) + " could not use its spill files: " + reason;
    Failure failure = Failure.of(Failure.Kind.DISK, ranks.self(), Bodies.truncate(text));
    tasks.executeBeforeCommands(() -> handler.accept(failure));
    return failure;
  }

  /** As {@link #raise}, and returns what to throw. */
  public RuntimeException report(Throwable cause) {
    return exceptions.create(raise(cause), cause);
  }
}

package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.profile.Failure;

/** Opens, aborts and closes queries, on users' threads. It waits for the loop, but for no peer. */
public final class QueryIntake {
  private static final long END_NANOS = 5_000_000_000L;

  private final JobRanks ranks;
  private final Queries queries;
  private final Commands commands;
  private final Inboxes inboxes;
  private final Threads threads;

  public QueryIntake(
      JobRanks ranks, Queries queries, Commands commands, Inboxes inboxes, Threads threads) {
    this.ranks = ranks;
    this.queries = queries;
    this.commands = commands;
    this.inboxes = inboxes;
    this.threads = threads;
  }

  public QueryScope open(ReadyEpoch epoch, String name, String traceContext) {
    return queries.join(epoch.number(), name, traceContext);
  }

  public void limit(QueryScope query, long bytes) {
    query.account.limitTo(
        bytes, (wanted, trigger) -> inboxes.spill(query.inboxes(), wanted, trigger));
  }

  public void abort(QueryScope query, String reason) {
    fail(
        query,
        ranks.blame(
            Failure.Kind.ABORTED, ranks.self(), "gave up " + query.title() + ": " + reason));
  }

  public void fail(QueryScope query, Failure cause) {
    threads.tasks.executeBeforeCommands(() -> queries.fail(query, cause));
    threads.driver.awaitUnlessDriving(
        () -> !query.takes(cause) && query.running.get() == 0, END_NANOS);
  }

  /** In the usual case nothing runs, and the peers are told with the next frames. */
  public void close(QueryScope query) {
    commands.execute(() -> queries.close(query));
    if (query.running.get() > 0) {
      threads.driver.awaitUnlessDriving(() -> query.running.get() == 0, END_NANOS);
    }
    if (query.outcome() != null) {
      commands.awaitDrained(); // an insert that raced the failure is still in the ring
    }
    if (query.hasOpenInbox()) {
      Failure why = ranks.blame(Failure.Kind.CANCELLED, ranks.self(), "closed " + query.title());
      query.inboxes().forEach(inbox -> inbox.close(why));
    }
  }
}

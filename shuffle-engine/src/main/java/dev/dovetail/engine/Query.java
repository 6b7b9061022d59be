package dev.dovetail.engine;

import dev.dovetail.buffer.internal.Account;
import dev.dovetail.buffer.internal.BufferOwner;
import dev.dovetail.buffer.internal.Buffers;
import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.exchange.Caller;
import dev.dovetail.engine.internal.exchange.Operation;
import dev.dovetail.engine.internal.exchange.QueryIntake;
import dev.dovetail.engine.internal.exchange.QueryScope;
import dev.dovetail.engine.internal.telemetry.QueryRecorder;
import dev.dovetail.engine.internal.telemetry.operator.OpenSpans;
import dev.dovetail.engine.internal.telemetry.operator.OperatorCall;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Snapshot;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a query: a group of operations, memory and spans with figures and a failure of
 * its own. A rank's n-th query of a name meets the n-th of that name on the others. Opening and
 * closing one waits for no other rank. Any thread may call it.
 *
 * <p>It is a view of the rank's one {@code Statistics}: what it records lands in the window and the
 * lifetime too, once. After {@link #close} its figures can still be read, and starting anything in
 * it throws {@link IllegalStateException}.
 */
public final class Query implements AutoCloseable {
  private final QueryScope scope;
  private final QueryIntake intake;
  private final QueryRecorder recorder;
  private final OpenSpans spans;
  private final LongSupplier clock;
  private final Context context;
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable Failure outcome;
  private volatile boolean ended;

  Query(
      QueryScope scope,
      QueryIntake intake,
      OpenSpans spans,
      LongSupplier clock,
      Memory memory,
      Context outer) {
    this.scope = scope;
    this.intake = intake;
    this.recorder = (QueryRecorder) scope.events;
    this.spans = spans;
    this.clock = clock;
    Inside inside = new Inside();
    this.context = new Context(outer, inside, Buffers.resourceOver(memory, inside));
  }

  public String name() {
    return scope.name;
  }

  /**
   * Returns its context, whose operations meet only this query's, on whichever thread they begin.
   * Its buffer resource charges this query, and its gathers give this query's figures.
   */
  public Context context() {
    return context;
  }

  /** Opens a span inside the calling thread's current one, if it has one in this query. */
  public Span span(String name) {
    return open(null, name);
  }

  /** Returns this query's share of the rank's statistics. No clear or reset changes it. */
  public Snapshot snapshot() {
    return recorder.snapshot();
  }

  /** Returns this rank's report of this query, also after failure or close. */
  public RankReport report() {
    return recorder.report();
  }

  /** Gives every rank the operator tree and verdict of this query. Every rank must call it. */
  public Work<RunReport> gatherReport() {
    return context.gatherReport();
  }

  /**
   * Fails its open and future operations on every rank, naming this one, and frees its chunks.
   * Other queries go on, and no reset is needed. It does nothing once the query has failed or is
   * closed. A cause that comes from a {@link DovetailException} keeps the rank which that names.
   */
  public void abort(Throwable cause) {
    if (closed.get()) {
      return;
    }
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = cause; link != null && seen.add(link); link = link.getCause()) {
      if (link instanceof DovetailException passedOn) {
        intake.fail(scope, passedOn.failure());
        return;
      }
    }
    intake.abort(scope, Engine.reason(cause));
  }

  /** Returns why it has failed; or else why the operation failed that ended last, or the engine. */
  public Optional<Failure> failure() {
    return Optional.ofNullable(ended ? outcome : scope.outcome());
  }

  /**
   * Closes its open spans, and frees the chunks that were not taken out. If one of its operations
   * is still running here, or a peer starts one that this rank never did, the query fails on every
   * rank, naming this one. Buffers and reservations stay their holder's to close.
   */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      intake.close(scope);
      outcome = scope.outcome();
      ended = true;
      recorder.close(outcome);
      if (recorder.tree.hasHadSpans()) {
        spans.trim();
      }
    }
  }

  Span open(@Nullable OperatorCall parent, String name) {
    return new Span(
        this, recorder.tree, spans.open(recorder.tree, parent, name, clock.getAsLong()));
  }

  void end(OperatorCall span) {
    recorder.tree.end(span, clock.getAsLong());
    spans.trim();
  }

  /** What its context and its buffer resource ask of it. */
  private final class Inside implements ContextScope, BufferOwner {
    @Override
    public Caller caller(String name, OperationKind kind) {
      requireOpen();
      if (Operation.isOwn(name)) {
        return new Caller(scope, null, CallerListener.NONE);
      }
      OperatorCall call =
          recorder.tree.openOperation(spans.current(recorder.tree), kind.label(), name);
      return new Caller(scope, call.account(), recorder.listenerOf(call));
    }

    @Override
    public Snapshot snapshot(boolean clear) {
      if (clear) {
        throw new IllegalArgumentException(
            "a query's statistics cannot be cleared: gather them with false");
      }
      return recorder.snapshot();
    }

    @Override
    public RankData finalReport() {
      requireOpen();
      recorder.endWork();
      return recorder.toData();
    }

    @Override
    public Query openQuery(Context outer, String name, long memoryLimitBytes) {
      throw new IllegalStateException(
          "queries do not nest: open a span in " + scope.title() + ", or ask the engine's context");
    }

    @Override
    public Account account() {
      return scope.account;
    }

    @Override
    public Account currentAccount() {
      requireOpen();
      return spans.current(recorder.tree).account();
    }

    @Override
    public void throwIfEnded() {
      Failure failure = scope.failure();
      if (failure != null) {
        throw new DovetailException(failure, null);
      }
      requireOpen();
    }

    private void requireOpen() {
      if (closed.get()) {
        throw new IllegalStateException(scope.title() + " is closed");
      }
    }
  }
}

package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.event.CallerListener;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.telemetry.operator.OperatorCall;
import dev.dovetail.engine.internal.telemetry.trace.CallTracer;
import dev.dovetail.profile.Failure;

/** Enters what users' threads do with one operation of a query. */
final class QueryCaller implements CallerListener {
  final OperatorCall call;
  private final QueryRecorder query;
  private final Recorders rank;
  private final CallTracer tracer;

  QueryCaller(QueryRecorder query, OperatorCall call, Recorders rank) {
    this.query = query;
    this.call = call;
    this.rank = rank;
    this.tracer = rank.profiler().tracer();
  }

  @Override
  public void operationOpening(long serial, String name, long at) {
    call.beganAt(at);
    rank.profiler().recordCallSite(name);
    tracer.opened(serial, at, query.sample);
  }

  @Override
  public void operationRefused(OperationKind kind, Failure why) {
    rank.operations().of(kind).ended(query.share, 0, why);
    query.tree.endOperation(call, rank.clock().getAsLong(), 0, 0, 0, true);
  }

  @Override
  public void operationFinishing(long serial, long at) {
    tracer.finished(serial, at, query.sample);
  }

  @Override
  public void waitBegan() {
    tracer.waitBegan();
  }

  @Override
  public void waitEnded(long serial) {
    tracer.waitEnded(serial, query.sample);
  }

  @Override
  public void stageCompleting(long serial) {
    tracer.resumed(serial, query.sample);
  }

  @Override
  public void insertRefused(long serial, int receiver) {
    tracer.insertRefused(serial, receiver);
  }

  /** The one wait that is on an operation's behalf is that for room to insert. */
  @Override
  public void threadBlocked(BlockCause cause, long nanos) {
    query.share.add(rank.operations().insertBlocked, nanos);
    query.tree.addWaiting(call, nanos);
    tracer.blocked(nanos);
  }
}

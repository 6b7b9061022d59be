package dev.dovetail.engine;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.exchange.Caller;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.stats.Snapshot;

/** What the operations of a context belong to: the rank as a whole, or one query. */
interface ContextScope {
  /** Called once for each operation, as it opens. */
  Caller caller(String name, OperationKind kind);

  Snapshot snapshot(boolean clear);

  /** Returns the report to gather. */
  RankData finalReport();

  Query openQuery(Context context, String name, long memoryLimitBytes);
}

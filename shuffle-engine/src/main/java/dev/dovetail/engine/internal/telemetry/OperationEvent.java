package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.profile.FlightRecord;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

@Name("dev.dovetail.Operation")
@Label("Operation")
@Description("A shuffle or collective, from its opening on this rank to its end")
@Category("Dovetail")
@StackTrace(false)
final class OperationEvent extends Event {
  @Label("Rank")
  int rank;

  @Label("Query")
  String query = "";

  @Label("Kind")
  String kind = "";

  @Label("Name")
  String name = "";

  @Label("Sent")
  @DataAmount
  long sentBytes;

  @Label("Received")
  @DataAmount
  long receivedBytes;

  @Label("Failure")
  String failure = "";

  /** Returns null unless a recording wants it. */
  static @Nullable OperationEvent started() {
    OperationEvent event = new OperationEvent();
    event.begin();
    return event.isEnabled() ? event : null;
  }

  void commit(int ownRank, String queryName, FlightRecord operation) {
    rank = ownRank;
    query = queryName;
    kind = operation.kind();
    name = operation.name();
    sentBytes = operation.sentBytes();
    receivedBytes = operation.receivedBytes();
    failure = operation.detail();
    commit();
  }
}

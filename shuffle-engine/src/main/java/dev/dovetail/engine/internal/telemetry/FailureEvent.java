package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.profile.Failure;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

@Name("dev.dovetail.Failure")
@Label("Failure")
@Description("A query or the engine has failed")
@Category("Dovetail")
@StackTrace(false)
final class FailureEvent extends Event {
  @Label("Rank")
  int rank;

  @Label("Query")
  String query = "";

  @Label("Kind")
  String kind = "";

  @Label("Culprit")
  @Description("The rank to blame, or -1")
  int culprit;

  @Label("Text")
  String text = "";

  static void commit(int rank, String query, Failure failure) {
    FailureEvent event = new FailureEvent();
    event.rank = rank;
    event.query = query;
    event.kind = failure.kind().name();
    event.culprit = failure.rank().orElse(-1);
    event.text = failure.text();
    event.commit();
  }
}

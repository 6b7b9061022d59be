package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.replay.Scenario;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Something that may have slowed a query, and the change that takes it out of a replay. */
final class Suspect {
  final SparkCause cause;

  /** The time that it added to tasks or to the driver, on the critical path or not. */
  final double millis;

  final Consumer<Scenario> repair;

  /** Where it cost most. */
  @Nullable Stage stage;

  @Nullable Executor executor;
  String node = "";

  /** A sentence's subject, and the rest of it. */
  String subject = "";

  String fault = "";
  String evidence = "";
  String advice = "";

  /** Whether Spark does not measure the time that it added. */
  boolean estimated;

  Suspect(SparkCause cause, double millis, Consumer<Scenario> repair) {
    this.cause = cause;
    this.millis = millis;
    this.repair = repair;
  }

  Suspect in(Stage where) {
    return in(where, where.node());
  }

  Suspect in(Stage where, String planNode) {
    stage = where;
    node = planNode;
    subject = name(where, planNode);
    return this;
  }

  Suspect on(@Nullable Executor where) {
    executor = where;
    return this;
  }

  Suspect subject(String text) {
    subject = text;
    return this;
  }

  Suspect estimated() {
    estimated = true;
    return this;
  }

  Suspect says(String faultText, String evidenceText, String adviceText) {
    fault = faultText;
    evidence = evidenceText;
    advice = adviceText;
    return this;
  }

  static String name(Stage stage) {
    return name(stage, stage.node());
  }

  private static String name(Stage stage, String node) {
    return "stage " + stage.number() + (node.isEmpty() ? "" : " (" + node + ")");
  }

  static String time(double millis) {
    return Wording.nanos(millis * 1e6);
  }
}

package dev.dovetail.sparklog.internal.model;

import java.util.List;

/**
 * All that is needed to judge a SQL execution, or a job that belongs to none.
 *
 * @param stages in the order of their submission, those of nested executions included
 * @param otherStages of other queries, with their tasks that held slots meanwhile
 * @param enclosed other queries that began and ended meanwhile
 * @param executors those that lived meanwhile
 * @param incomplete why events of it may be missing, or empty
 */
public record SparkQuery(
    QueryInfo info,
    List<Stage> stages,
    List<OtherStage> otherStages,
    List<QueryInfo> enclosed,
    List<Executor> executors,
    String incomplete) {

  /** Tasks that competed for the slots. */
  public record OtherStage(long submitted, List<Task> tasks) {}

  public int taskCount() {
    return stages.stream().mapToInt(stage -> stage.tasks().size()).sum();
  }

  /** Returns it without what only a replay needs. */
  public SparkQuery withoutOthers() {
    return new SparkQuery(info, stages, List.of(), List.of(), executors, incomplete);
  }
}

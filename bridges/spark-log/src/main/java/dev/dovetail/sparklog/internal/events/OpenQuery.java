package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A SQL execution, or a job outside one, while its events arrive. */
final class OpenQuery {
  final boolean sql;
  final long id;
  final long root;
  final long start;
  final Plans plans = new Plans();
  final Set<Integer> stageIds = new HashSet<>();
  final List<QueryInfo> enclosed = new ArrayList<>();
  boolean jobFailed;
  String incomplete = "";

  private final String description;

  OpenQuery(boolean sql, long id, long root, String description, long start) {
    this.sql = sql;
    this.id = id;
    this.root = root;
    this.description = description.strip().replaceAll("\\s+", " ");
    this.start = start;
  }

  SparkQuery at(
      long instant, QueryInfo.State state, Collection<StageRun> runs, ExecutorTable executors) {
    long end = Math.max(start, instant);
    List<Stage> stages = new ArrayList<>();
    List<SparkQuery.OtherStage> others = new ArrayList<>();
    for (StageRun run : runs) {
      if (stageIds.contains(run.id) && !run.endedBefore(start) && run.submitted <= end) {
        stages.add(run.at(end, plans.of(run.accumulators)));
      } else if (!stageIds.isEmpty() && !run.endedBefore(start)) {
        others.add(new SparkQuery.OtherStage(run.submitted, run.tasksBetween(start, end)));
      }
    }
    stages.sort(Comparator.comparingLong(Stage::submitted));
    others.removeIf(other -> other.tasks().isEmpty());
    return new SparkQuery(
        new QueryInfo(sql, id, root, description, start, end, state),
        stages,
        others,
        List.copyOf(enclosed),
        executors.between(start, end),
        incomplete);
  }
}

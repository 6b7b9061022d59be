package dev.dovetail.sparklog.internal.output;

import dev.dovetail.profile.page.internal.TraceWriter;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * The report as a trace: the driver with all queries and stages, and each executor's kept tasks.
 */
public final class SparkTrace {
  private static final int DRIVER = 1;

  private record StageTask(Stage stage, Task task) {}

  private SparkTrace() {}

  /** Closes the writer. */
  public static void write(SparkReport report, Writer out) throws IOException {
    long origin = report.application().start();
    List<Verdict> roots =
        report.verdicts().stream().filter(verdict -> !verdict.query().isNested()).toList();
    List<StageTask> tasks =
        report.details().stream()
            .flatMap(detail -> detail.query().stages().stream())
            .flatMap(stage -> stage.tasks().stream().map(task -> new StageTask(stage, task)))
            .sorted(Comparator.comparingLong(each -> each.task.launch()))
            .toList();
    List<Verdict.StageSpan> stages =
        roots.stream()
            .flatMap(verdict -> verdict.stages().stream())
            .sorted(Comparator.comparingLong(Verdict.StageSpan::submitted))
            .toList();
    Map<String, Integer> processes = new LinkedHashMap<>();
    tasks.stream()
        .map(each -> each.task.executor())
        .distinct()
        .sorted(Executor.ID_ORDER)
        .forEach(id -> processes.put(id, DRIVER + 1 + processes.size()));
    long dropped = stages.stream().mapToLong(Verdict.StageSpan::tasks).sum() - tasks.size();
    try (TraceWriter trace = new TraceWriter(out, DRIVER + processes.size(), dropped)) {
      trace.nameProcess(
          DRIVER,
          "driver" + (dropped == 0 ? "" : " (" + dropped + " tasks of quicker queries dropped)"));
      for (Map.Entry<String, Integer> executor : processes.entrySet()) {
        trace.nameProcess(executor.getValue(), "executor " + executor.getKey());
      }
      for (Verdict verdict : roots) {
        QueryInfo query = verdict.query();
        long start = nanos(query.start() - origin);
        long end = nanos(query.end() - origin);
        trace.span(
            trace.row(DRIVER, "queries", start, end),
            query.noun(),
            SparkText.name(query),
            start,
            end,
            "description",
            query.description(),
            "verdict",
            verdict.headline());
      }
      for (Verdict.StageSpan stage : stages) {
        long start = nanos(stage.submitted() - origin);
        long end = nanos(stage.completed() - origin);
        trace.span(
            trace.row(DRIVER, "stages", start, end),
            "stage",
            "stage " + stage.id(),
            start,
            end,
            "attempt",
            stage.attempt(),
            "node",
            stage.node(),
            "tasks",
            stage.tasks());
      }
      for (StageTask each : tasks) {
        Task task = each.task;
        TaskMetrics metrics = task.metrics();
        long start = nanos(task.launch() - origin);
        long end = nanos(task.finish() - origin);
        trace.span(
            trace.row(Objects.requireNonNull(processes.get(task.executor())), "tasks", start, end),
            "task",
            "stage " + each.stage.number(),
            start,
            end,
            "index",
            task.index(),
            "outcome",
            EnumLabels.of(task.outcome()),
            "records",
            metrics.records(),
            "bytes",
            metrics.bytes(),
            "gc_millis",
            metrics.gcMillis(),
            "fetch_wait_millis",
            metrics.fetchWaitMillis(),
            "spilled_bytes",
            metrics.diskSpilledBytes());
      }
    }
  }

  private static long nanos(long millis) {
    return TimeUnit.MILLISECONDS.toNanos(millis);
  }
}

package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Turns an application's events into queries. It keeps a task only while a query that ran beside it
 * is open.
 */
public final class Tracker {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final String EXECUTION_ID = "spark.sql.execution.id";

  /** A query whose end was lost would stay open, and keep all later tasks, but for these limits. */
  private static final int MAX_OPEN_QUERIES = 2_000;

  private static final int MAX_KEPT_TASKS = 1_000_000;
  private static final int MAX_KEPT_STAGES = 10_000;

  private record Job(OpenQuery query, List<Integer> stageIds) {}

  private final Consumer<SparkQuery> ended;
  private final Stages stages;
  private final ExecutorTable executors = new ExecutorTable();

  /** The oldest first. */
  private final Set<OpenQuery> open = new LinkedHashSet<>();

  private final Map<Long, OpenQuery> executions = new HashMap<>();
  private final Map<Long, Job> jobs = new HashMap<>();
  private String name = "";
  private String id = "";
  private String version = "";
  private long start = Long.MAX_VALUE;
  private long now;
  private long busyMillis;
  private long busySince;
  private boolean finished;
  private int starts;

  /**
   * Takes what receives each query as it ends.
   *
   * @param keptTotals of how many of the latest stage attempts
   */
  public Tracker(Consumer<SparkQuery> ended, int keptTotals) {
    this.ended = ended;
    this.stages = new Stages(keptTotals);
  }

  /** Throws {@link Event.MissingFieldException} for an event that is not whole. */
  public void accept(Event event) {
    switch (event.text("Event")) {
      case "SparkListenerTaskStart" -> task(event, false);
      case "SparkListenerTaskEnd" -> task(event, true);
      case "SparkListenerStageSubmitted" -> stageSubmitted(event);
      case "SparkListenerStageCompleted" -> {
        Event info = event.child("Stage Info");
        stages.complete(info, advance(info.required("Completion Time")));
      }
      case "SparkListenerJobStart" -> jobStarted(event);
      case "SparkListenerJobEnd" -> jobEnded(event);
      case SQL + "SQLExecutionStart" -> executionStarted(event);
      case SQL + "SQLAdaptiveExecutionUpdate" ->
          withRoot(event.required("executionId"))
              .forEach(query -> query.plans.add(event.child("sparkPlanInfo")));
      case SQL + "SQLExecutionEnd" -> executionEnded(event);
      case "SparkListenerExecutorAdded" ->
          executors.add(
              event.text("Executor ID"),
              advance(event.required("Timestamp")),
              event.child("Executor Info"));
      case "SparkListenerExecutorRemoved" ->
          executors.remove(event.text("Executor ID"), advance(event.required("Timestamp")));
      case "SparkListenerResourceProfileAdded" -> executors.addProfile(event);
      case "SparkListenerEnvironmentUpdate" -> executors.configure(event);
      case "SparkListenerLogStart" -> version = event.text("Spark Version");
      case "SparkListenerApplicationStart" -> {
        starts++;
        name = event.text("App Name");
        id = event.text("App ID");
        advance(event.required("Timestamp"));
      }
      case "SparkListenerApplicationEnd" -> {
        advance(event.required("Timestamp"));
        finished = true;
      }
      default -> {}
    }
  }

  /** Takes a task's start, as one that runs, or its end. */
  public void task(int stage, int attempt, Task task, String host) {
    advance(task.finish());
    executors.ran(task, host);
    stages.add(stage, attempt, task);
  }

  /** Takes the measured traffic of a stage attempt, before the event of its end. */
  public void setTraffic(int stage, int attempt, List<Traffic> traffic) {
    stages.setTraffic(stage, attempt, traffic);
  }

  public void setSparkVersion(String value) {
    version = value;
  }

  /** Marks the open queries as lacking an event. */
  public void lostEvent(String why) {
    open.forEach(query -> query.incomplete = why);
  }

  /** Notes that an instant has been reached, and returns it. */
  public long advance(long instant) {
    start = Math.min(start, instant);
    now = Math.max(now, instant);
    return instant;
  }

  /** Returns how many applications have started among the events; one, in a whole log. */
  public int applicationStarts() {
    return starts;
  }

  /** Returns the open queries as they stand. */
  public List<SparkQuery> unfinished() {
    return open.stream()
        .map(query -> query.at(now, QueryInfo.State.UNFINISHED, stages.runs(), executors))
        .toList();
  }

  /** Returns when each open query began that is not part of another. */
  public LongStream openSince() {
    return open.stream().filter(query -> query.root == query.id).mapToLong(query -> query.start);
  }

  public Application application() {
    return new Application(
        name,
        id,
        version,
        Math.min(start, now),
        now,
        finished,
        busyMillis + (open.isEmpty() ? 0 : now - busySince),
        executors.count(),
        stages.totals());
  }

  private void task(Event event, boolean hasEnded) {
    task(
        (int) event.required("Stage ID"),
        (int) event.number("Stage Attempt ID"),
        TaskEvents.read(event, hasEnded),
        event.child("Task Info").text("Host"));
  }

  private void stageSubmitted(Event event) {
    StageRun run = stages.describe(event.child("Stage Info"), now);
    advance(run.submitted);
    withRoot(event.child("Properties").number(EXECUTION_ID, -1))
        .forEach(query -> query.stageIds.add(run.id));
  }

  private void jobStarted(Event event) {
    long job = event.required("Job ID");
    long at = advance(event.required("Submission Time"));
    List<Event> infos = event.list("Stage Infos", Event.class);
    infos.forEach(stages::announce);
    List<OpenQuery> owners = withRoot(event.child("Properties").number(EXECUTION_ID, -1));
    if (owners.isEmpty()) {
      String callSite =
          infos.stream()
              .max(Comparator.comparingLong(info -> info.number("Stage ID")))
              .map(info -> info.text("Stage Name"))
              .orElse("");
      // Spark's own descriptions go on with a list of paths.
      String description =
          event.child("Properties").text("spark.job.description").replaceFirst("(?s):?<br/>.*", "");
      owners =
          List.of(
              begin(
                  new OpenQuery(
                      false, job, job, description.isEmpty() ? callSite : description, at)));
    }
    List<Integer> ids = infos.stream().map(info -> (int) info.number("Stage ID")).toList();
    owners.forEach(query -> query.stageIds.addAll(ids));
    jobs.put(job, new Job(owners.get(0), ids));
  }

  private void jobEnded(Event event) {
    long at = advance(event.required("Completion Time"));
    Job job = jobs.remove(event.required("Job ID"));
    if (job != null) {
      stages.runs().stream()
          .filter(run -> run.isRunning() && job.stageIds.contains(run.id))
          .forEach(StageRun::completeIfAllTasksSucceeded);
      job.query.jobFailed |= event.child("Job Result").text("Result").equals("JobFailed");
      if (!job.query.sql) {
        end(
            job.query,
            at,
            job.query.jobFailed ? QueryInfo.State.FAILED : QueryInfo.State.SUCCEEDED);
      }
    }
  }

  private void executionStarted(Event event) {
    long execution = event.required("executionId");
    long at = advance(event.required("time"));
    long root = event.number("rootExecutionId", execution);
    executions.put(
        execution,
        begin(
            new OpenQuery(
                true,
                execution,
                executions.containsKey(root) ? root : execution,
                event.text("description"),
                at)));
    withRoot(execution).forEach(query -> query.plans.add(event.child("sparkPlanInfo")));
  }

  private void executionEnded(Event event) {
    long at = advance(event.required("time"));
    OpenQuery query = executions.get(event.required("executionId"));
    if (query != null) {
      // Adaptive execution cancels jobs that it no longer needs, so a failed job is only a sign.
      boolean failed =
          event.has("errorMessage") ? !event.text("errorMessage").isEmpty() : query.jobFailed;
      end(query, at, failed ? QueryInfo.State.FAILED : QueryInfo.State.SUCCEEDED);
    }
  }

  /** Returns an open execution and the one that it is part of, whose time includes it. */
  private List<OpenQuery> withRoot(long execution) {
    OpenQuery query = executions.get(execution);
    return query == null
        ? List.of()
        : Stream.concat(Stream.of(query), Stream.ofNullable(executions.get(query.root)))
            .distinct()
            .toList();
  }

  private OpenQuery begin(OpenQuery query) {
    if (open.isEmpty()) {
      busySince = query.start;
    } else if (open.size() >= MAX_OPEN_QUERIES) {
      end(open.iterator().next(), now, QueryInfo.State.UNFINISHED);
    }
    open.add(query);
    return query;
  }

  private void end(OpenQuery query, long at, QueryInfo.State state) {
    if (!open.remove(query)) {
      return;
    }
    executions.values().remove(query);
    jobs.values().removeIf(job -> job.query == query);
    SparkQuery whole = query.at(at, state, stages.runs(), executors);
    for (OpenQuery outer : open) {
      if (outer.start <= query.start
          && !(outer.sql && query.sql && outer.id == query.root)
          && outer.enclosed.size() < MAX_KEPT_STAGES) {
        outer.enclosed.add(whole.info());
      }
    }
    busyMillis += open.isEmpty() ? Math.max(0, at - busySince) : 0;
    forgetOld();
    ended.accept(whole);
  }

  private void forgetOld() {
    long needed = open.isEmpty() ? now : open.iterator().next().start;
    executors.forgetRemovedBefore(needed);
    Collection<StageRun> runs = stages.runs();
    runs.removeIf(run -> run.endedBefore(needed));
    long tasks = runs.stream().mapToLong(StageRun::taskCount).sum();
    for (Iterator<StageRun> oldest = runs.iterator();
        tasks > MAX_KEPT_TASKS || runs.size() > MAX_KEPT_STAGES; ) {
      StageRun run = oldest.next();
      tasks -= run.taskCount();
      oldest.remove();
      open.stream()
          .filter(query -> !run.endedBefore(query.start))
          .forEach(
              query ->
                  query.incomplete = "more tasks or stages ran while it was open than are kept");
    }
  }
}

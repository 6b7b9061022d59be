package dev.dovetail.sparklog.internal.replay;

import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.QueryInfo;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query as the input of a replay. A stage follows all those that had ended before it was
 * submitted, because broadcasts, subqueries and adaptive planning make stages wait for others that
 * are not their parents.
 */
public final class QueryWork {
  /** A scheduler that leaves an executor idle for this long has a reason. */
  private static final long AVOIDED_MILLIS = 200;

  /** The driver notes a task's end up to this long after it has freed the slot. */
  private static final long LATE_NOTE_MILLIS = 50;

  public final SparkQuery query;

  /** Those that the query waits for, in the order of their submission. */
  public final List<StageWork> stages = new ArrayList<>();

  /** The same in the order of their ends. */
  final List<StageWork> byEnd;

  /** The stages, and then those that only compete with them. */
  final List<StageWork> all = new ArrayList<>();

  final List<TaskWork> tasks = new ArrayList<>();

  /** By executor. */
  final int[] slots;

  /**
   * Executors that went during the query without dynamic allocation, and those that came after
   * them.
   */
  final BitSet lost = new BitSet();

  final BitSet replacements = new BitSet();

  private final Map<String, Integer> executors = new HashMap<>();
  private final long endGap;

  public QueryWork(SparkQuery query) {
    this.query = query;
    QueryInfo info = query.info();
    query.executors().forEach(executor -> executors.put(executor.id(), executors.size()));
    slots = query.executors().stream().mapToInt(Executor::slots).toArray();
    List<SparkQuery.OtherStage> others = new ArrayList<>(query.otherStages());
    for (Stage stage : query.stages()) {
      if (stage.state() == Stage.State.RUNNING && info.state() == QueryInfo.State.SUCCEEDED) {
        others.add(new SparkQuery.OtherStage(stage.submitted(), stage.tasks()));
      } else {
        stages.add(add(stage, stage.submitted(), stage.completed(), stage.tasks()));
      }
    }
    for (SparkQuery.OtherStage other : others) {
      add(null, Math.max(info.start(), other.submitted()), info.end(), other.tasks());
    }
    byEnd =
        stages.stream().sorted(Comparator.comparingLong(work -> work.stage().completed())).toList();
    endGap = info.end() - linkStages();
    List<List<TaskWork>> byExecutor = byExecutor();
    for (int executor = 0; executor < slots.length; executor++) {
      measureDelays(executor, byExecutor.get(executor));
    }
    stages.forEach(QueryWork::orderLastSlots);
    stages.forEach(stage -> findAvoided(stage, byExecutor));
    dropReleased(byExecutor);
    findReplacements();
    for (StageWork stage : all) {
      stage.tasks.sort(
          Comparator.comparingLong(TaskWork::offered)
              .thenComparingLong(work -> work.task.launch()));
      for (TaskWork work : stage.tasks) {
        work.number = tasks.size();
        tasks.add(work);
      }
    }
  }

  /** Returns the driver's time after the last stage. */
  public long endGap() {
    return endGap;
  }

  /** Returns how many executors could run tasks, counting a lost one and its replacement once. */
  public int executorCount() {
    return (int) Arrays.stream(slots).filter(count -> count > 0).count()
        - replacements.cardinality();
  }

  /** Returns the executors that came after an instant, but not in place of a lost one. */
  public List<Executor> addedAfter(long instant) {
    return IntStream.range(0, slots.length)
        .filter(i -> !replacements.get(i))
        .mapToObj(query.executors()::get)
        .filter(executor -> executor.added() > instant)
        .toList();
  }

  /** Returns the executors that went during the query, other than by dynamic allocation. */
  public List<Executor> lostExecutors() {
    return lost.stream().mapToObj(query.executors()::get).toList();
  }

  public boolean hasOtherTasks() {
    return all.size() > stages.size();
  }

  /** Returns the slots of the executors that lived at some time during a stage. */
  public int slots(Stage stage) {
    int sum = 0;
    for (int i = 0; i < slots.length; i++) {
      Executor executor = query.executors().get(i);
      sum +=
          executor.added() <= stage.completed()
                  && executor.removed() > stage.submitted()
                  && !(lost.get(i)
                      && !replacements.isEmpty()
                      && executor.removed() <= stage.completed())
              ? slots[i]
              : 0;
    }
    return Math.max(1, sum);
  }

  private StageWork add(
      @Nullable Stage stage, long submitted, long completed, List<Task> attempts) {
    StageWork added = new StageWork(all.size(), stage, submitted);
    all.add(added);
    Map<Integer, TaskWork> failed = new HashMap<>();
    long lastEnd = submitted;
    for (Task task : stage == null ? attempts : withoutCopies(attempts)) {
      Integer executor = executors.get(task.executor());
      if (executor != null && task.launch() <= completed) {
        TaskWork work = new TaskWork(task, executor, added, submitted, completed);
        work.previous = failed.remove(task.index());
        if (work.previous != null) {
          work.previous.next = work;
        }
        if (task.outcome() != Task.Outcome.SUCCEEDED && stage != null) {
          failed.put(task.index(), work);
        }
        added.tasks.add(work);
        lastEnd = Math.max(lastEnd, task.finish());
      }
    }
    added.tail = Math.max(0, completed - lastEnd);
    return added;
  }

  /** A speculative copy runs on a spare slot. If it wins, its original ends with it. */
  private static List<Task> withoutCopies(List<Task> attempts) {
    Map<Integer, Task> winners = new HashMap<>();
    List<Task> originals = new ArrayList<>();
    for (Task task : attempts) {
      if (!task.speculative()) {
        originals.add(task);
      } else if (task.outcome() == Task.Outcome.SUCCEEDED) {
        winners.put(task.index(), task);
      }
    }
    originals.replaceAll(
        task -> {
          Task winner = winners.get(task.index());
          return winner == null
                  || (task.outcome() == Task.Outcome.FAILED && task.finish() < winner.launch())
              ? task
              : task.ending(
                  Math.min(task.finish(), winner.finish()), winner.outcome(), winner.metrics());
        });
    originals.sort(Comparator.comparingLong(Task::launch).thenComparingLong(Task::id));
    return originals;
  }

  /** Returns when the last stage ended. */
  private long linkStages() {
    int ended = 0;
    long since = query.info().start();
    for (StageWork stage : stages) {
      while (byEnd.get(ended).number < stage.number
          && byEnd.get(ended).stage().completed() <= stage.submitted) {
        since = byEnd.get(ended++).stage().completed();
      }
      stage.follows = ended;
      stage.gap = stage.submitted - since;
    }
    return byEnd.isEmpty() ? since : byEnd.get(byEnd.size() - 1).stage().completed();
  }

  private List<List<TaskWork>> byExecutor() {
    List<List<TaskWork>> lists =
        Stream.<List<TaskWork>>generate(ArrayList::new).limit(slots.length).toList();
    all.forEach(stage -> stage.tasks.forEach(work -> lists.get(work.executor).add(work)));
    lists.forEach(list -> list.sort(Comparator.comparingLong(work -> work.task.launch())));
    return lists;
  }

  /** Puts an executor's tasks on its slots as they ran, to see what lay between them. */
  private void measureDelays(int executor, List<TaskWork> launched) {
    boolean coresUnknown = slots[executor] == 0;
    PriorityQueue<TaskWork> latest =
        new PriorityQueue<>(Comparator.comparingLong(work -> work.task.finish()));
    for (TaskWork work : launched) {
      long launch = work.task.launch();
      if (coresUnknown && (latest.isEmpty() || latest.element().task.finish() > launch)) {
        slots[executor]++;
      }
      long ready = Math.max(work.stage.submitted, query.executors().get(executor).added());
      if (work.previous != null) {
        ready = Math.max(ready, work.previous.task.finish());
      }
      if (latest.size() >= slots[executor]) {
        TaskWork before = latest.remove();
        before.held = Math.max(0, before.held - Math.max(0, before.task.finish() - launch));
        before.slotReused = ready <= before.task.finish();
        ready = Math.max(ready, before.task.finish());
      }
      work.delay = Math.max(0, launch - ready);
      latest.add(work);
    }
  }

  /**
   * A slot that seems to have been free just before a stage's last task was placed elsewhere was
   * not: the driver noted the two ends in the other order. On a slow executor, that one task
   * decides the stage's length.
   */
  private static void orderLastSlots(StageWork stage) {
    long last =
        stage.tasks.stream()
            .filter(work -> !work.isRetry())
            .mapToLong(TaskWork::offered)
            .max()
            .orElse(0);
    for (TaskWork work : stage.tasks) {
      long early = last - work.task.finish();
      if (!work.slotReused && early > 0 && early <= LATE_NOTE_MILLIS) {
        work.held += early;
      }
    }
  }

  /**
   * An executor that dynamic allocation has released gets no task, long before Spark reports it.
   */
  private void dropReleased(List<List<TaskWork>> byExecutor) {
    for (int i = 0; i < slots.length; i++) {
      int executor = i;
      if (query.executors().get(i).releasable()
          && byExecutor.get(i).isEmpty()
          && stages.stream().anyMatch(stage -> stage.avoided.get(executor))) {
        slots[i] = 0;
        stages.forEach(stage -> stage.avoided.clear(executor));
      }
    }
  }

  private void findReplacements() {
    List<Executor> all = query.executors();
    for (int gone = 0; gone < all.size(); gone++) {
      long removed = all.get(gone).removed();
      if (removed <= query.info().end() && !all.get(gone).releasable() && slots[gone] > 0) {
        lost.set(gone);
        IntStream.range(0, all.size())
            .filter(i -> all.get(i).added() >= removed && slots[i] > 0 && !replacements.get(i))
            .findFirst()
            .ifPresent(replacements::set);
      }
    }
  }

  private void findAvoided(StageWork stage, List<List<TaskWork>> byExecutor) {
    long lastLaunch =
        stage.tasks.stream()
            .filter(work -> !work.isRetry())
            .mapToLong(work -> work.task.launch())
            .max()
            .orElse(stage.submitted);
    if (lastLaunch - stage.submitted < AVOIDED_MILLIS) {
      return;
    }
    stage.avoided.set(0, slots.length);
    stage.tasks.forEach(work -> stage.avoided.clear(work.executor));
    for (int i : stage.avoided.stream().toArray()) {
      Executor executor = query.executors().get(i);
      long from = Math.max(stage.submitted, executor.added());
      long to = Math.min(lastLaunch, executor.removed());
      long busy =
          byExecutor.get(i).stream()
              .filter(work -> work.task.launch() < to && work.task.finish() > from)
              .limit(slots[i])
              .count();
      stage.avoided.set(i, to - from >= AVOIDED_MILLIS && busy < slots[i]);
    }
  }
}

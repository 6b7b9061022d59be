package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.replay.TaskWork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds executors and hosts that took longer for each record than the others in the same stages.
 */
final class SlowExecutors {
  private static final double LEAST_SLOWDOWN = 1.5;
  private static final int LEAST_TASKS = 3;

  /** One task fewer will do for this much. */
  private static final double CLEAR_SLOWDOWN = 2.5;

  /** So many of its tasks, by their expected time, must be slower than this factor. */
  private static final double LEAST_AGREEMENT = 0.7;

  private static final double AGREEING_SLOWDOWN = 1.25;

  /**
   * An executor is new if it began work this long after another, and not this long before the
   * query.
   */
  private static final long WARM_MILLIS = 5_000;

  /** One executor over all stages. */
  private static final class Comparison {
    final int number;
    final Executor executor;
    final Map<StageModel, Double> slowdowns = new HashMap<>();
    int tasks;
    double typicalMillis;
    double agreeingMillis;
    double addedMillis;
    double taskMillis;
    double startUpMillis;
    double cpuMillis;
    double mostAdded = -1;
    @Nullable Stage worst;

    Comparison(int number, Executor executor) {
      this.number = number;
      this.executor = executor;
    }

    double slowdown() {
      return 1 + addedMillis / typicalMillis;
    }

    boolean isSlow() {
      return tasks >= (slowdown() >= CLEAR_SLOWDOWN ? LEAST_TASKS - 1 : LEAST_TASKS)
          && slowdown() >= LEAST_SLOWDOWN
          && agreeingMillis >= LEAST_AGREEMENT * typicalMillis;
    }
  }

  private final List<Comparison> all = new ArrayList<>();
  private final List<Comparison> slow;
  private final long warmUntil;

  /** Also tells the replay the speed of the slow ones. */
  SlowExecutors(SparkQuery query, List<StageModel> stages) {

    query.executors().forEach(executor -> all.add(new Comparison(all.size(), executor)));
    long oldest = query.executors().stream().mapToLong(Executor::firstLaunch).min().orElse(0);
    warmUntil =
        Math.max(query.info().start(), Math.min(oldest, query.info().end()) + 2 * WARM_MILLIS)
            - WARM_MILLIS;
    stages.forEach(this::compare);
    slow = all.stream().filter(Comparison::isSlow).toList();
    for (Comparison each : slow) {
      each.slowdowns.forEach((stage, factor) -> stage.work.setSlowdown(each.number, factor));
    }
  }

  /** Returns how many times as long as a typical executor the one of a task took. */
  double slowdown(StageModel stage, TaskWork task) {
    Comparison each = all.get(task.executor);
    return each.isSlow() ? each.slowdowns.getOrDefault(stage, 1.0) : 1;
  }

  private void compare(StageModel stage) {
    Map<Integer, List<TaskWork>> byExecutor =
        stage.done.stream()
            .filter(
                work ->
                    stage.isComparable(work)
                        && (isNew(all.get(work.executor)) || !stage.isCold(work)))
            .collect(Collectors.groupingBy(work -> work.executor));
    Map<Integer, Double> slowness = new HashMap<>();
    byExecutor.forEach(
        (executor, tasks) -> slowness.put(executor, StageModel.median(tasks, stage::slowness)));
    double[] sorted = slowness.values().stream().mapToDouble(value -> value).sorted().toArray();
    if (sorted.length < 2) {
      return;
    }
    int middle = (sorted.length - 2) / 2;
    slowness.forEach(
        (executor, own) -> {
          // The lower median of the others.
          double typical = own <= sorted[middle] ? sorted[middle + 1] : sorted[middle];
          Comparison each = all.get(executor);
          double expected = 0;
          for (TaskWork work : Objects.requireNonNull(byExecutor.get(executor))) {
            double millis = typical * stage.expectedMillis(work);
            expected += millis;
            each.tasks++;
            each.agreeingMillis +=
                StageModel.ownMillis(work) > AGREEING_SLOWDOWN * millis ? millis : 0;
            each.taskMillis += (double) work.task.millis();
            each.startUpMillis += StageModel.startUpMillis(work);
            each.cpuMillis += (double) work.task.metrics().cpuMillis();
          }
          double added = expected * (own / typical - 1);
          each.typicalMillis += expected;
          each.addedMillis += added;
          each.slowdowns.put(stage, Math.max(1, own / typical));
          if (added > each.mostAdded) {
            each.mostAdded = added;
            each.worst = stage.stage;
          }
        });
  }

  List<Suspect> suspects() {
    List<Suspect> suspects = new ArrayList<>();
    List<Comparison> cold = slow.stream().filter(this::isNew).toList();
    if (!cold.isEmpty()) {
      suspects.add(
          suspect(
              SparkCause.COLD_EXECUTOR,
              cold,
              names(cold),
              cold.size() == 1 ? "was new and slow" : "were new and slow",
              "A new JVM loads and compiles code in its first tasks. Keep executors between queries: raise"
                  + " spark.dynamicAllocation.minExecutors or spark.dynamicAllocation.executorIdleTimeout."
                  + " If later queries name the same executor, look at its host."));
    }
    Map<String, List<Comparison>> byHost = new TreeMap<>();
    slow.stream()
        .filter(each -> !cold.contains(each))
        .forEach(
            each ->
                byHost.computeIfAbsent(each.executor.host(), any -> new ArrayList<>()).add(each));
    byHost.forEach(
        (host, group) -> {
          String advice =
              "Look for other load, a CPU limit or a failing disk on "
                  + host
                  + ", or keep executors off it. If spark.speculation is off, turn it on to rerun slow tasks on another host.";
          if (group.size() > 1
              && group.size()
                  == all.stream()
                      .filter(each -> each.tasks > 0 && each.executor.host().equals(host))
                      .count()) {
            suspects.add(
                suspect(
                    SparkCause.SLOW_HOST,
                    group,
                    "host " + host + " (" + names(group) + ")",
                    "was slow",
                    advice));
          } else {
            for (Comparison each : group) {
              suspects.add(
                  suspect(
                      SparkCause.SLOW_EXECUTOR,
                      List.of(each),
                      names(List.of(each)) + " on " + host,
                      "was slow",
                      advice));
            }
          }
        });
    return suspects;
  }

  private boolean isNew(Comparison each) {
    return each.executor.firstLaunch() > warmUntil;
  }

  private static String names(List<Comparison> group) {
    return (group.size() == 1 ? "executor " : "executors ")
        + group.stream()
            .map(each -> each.executor.id())
            .sorted(Executor.ID_ORDER)
            .limit(8)
            .collect(Collectors.joining(", "))
        + (group.size() > 8 ? " and " + (group.size() - 8) + " more" : "");
  }

  private Suspect suspect(
      SparkCause cause, List<Comparison> group, String subject, String fault, String advice) {
    Comparison most = Collections.max(group, Comparator.comparingDouble(each -> each.addedMillis));
    Stage worst = Objects.requireNonNull(most.worst);
    double added = sum(group, each -> each.addedMillis);
    List<Comparison> others = all.stream().filter(each -> !slow.contains(each)).toList();
    return new Suspect(
            cause, added, scenario -> group.forEach(each -> scenario.restoreSpeed(each.number)))
        .in(worst)
        .on(most.executor)
        .subject(subject)
        .says(
            fault,
            String.format(
                Locale.ROOT,
                "For the same data, %s there took %.1f times as long as on a typical executor. That added %s, most of it in %s. They spent %s of their time on starting and %s on a CPU; the others' tasks, %s and %s.",
                Wording.count((long) sum(group, each -> each.tasks), "task"),
                1 + added / sum(group, each -> each.typicalMillis),
                Suspect.time(added),
                Suspect.name(worst),
                share(group, each -> each.startUpMillis),
                share(group, each -> each.cpuMillis),
                share(others, each -> each.startUpMillis),
                share(others, each -> each.cpuMillis)),
            advice);
  }

  private static String share(List<Comparison> group, ToDoubleFunction<Comparison> part) {
    return Wording.percent(
        Math.min(1, sum(group, part) / Math.max(1, sum(group, each -> each.taskMillis))));
  }

  private static double sum(List<Comparison> group, ToDoubleFunction<Comparison> figure) {
    return group.stream().mapToDouble(figure).sum();
  }
}

package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.ShuffleOutput;
import dev.dovetail.sparklog.internal.model.StageTotals;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The stage attempts that open queries may still need, and the totals of all. */
final class Stages {
  private static final int REMEMBERED_STAGES = 20_000;
  private static final int REMEMBERED_SHUFFLES = 2_000;

  private record Key(int id, int attempt) {}

  private final Map<Key, StageRun> runs = new LinkedHashMap<>();
  private final Map<Key, StageTotals> totals;
  private final Map<Integer, Integer> rddOfStage = new Latest<>(REMEMBERED_STAGES);
  private final Map<Integer, ShuffleOutput> outputOfRdd = new Latest<>(REMEMBERED_SHUFFLES);
  private final Map<Integer, Boolean> succeeded = new Latest<>(REMEMBERED_STAGES);

  Stages(int keptTotals) {
    totals = new Latest<>(keptTotals);
  }

  /** Takes a stage that a job lists, and may skip. */
  void announce(Event info) {
    rddOfStage.put((int) info.required("Stage ID"), StageRun.rddOf(info));
  }

  /** Returns the attempt of an event about a stage, which is new if its submission was not seen. */
  StageRun describe(Event info, long now) {
    StageRun run =
        open((int) info.required("Stage ID"), (int) info.number("Stage Attempt ID"), now);
    run.describe(info);
    run.inputs =
        info.list("Parent IDs", Number.class).stream()
            .flatMap(
                parent -> Stream.ofNullable(outputOfRdd.get(rddOfStage.get(parent.intValue()))))
            .toList();
    return run;
  }

  void complete(Event info, long at) {
    StageRun run = describe(info, at);
    run.complete(at, info.has("Failure Reason"));
    for (Event accumulator : info.list("Accumulables", Event.class)) {
      run.accumulators.put(accumulator.number("ID"), accumulator.number("Value"));
    }
    if (run.succeeded()) {
      succeeded.put(run.id, true);
    }
    if (!run.writtenBytes.isEmpty() && run.rdd >= 0) {
      Map<String, Long> bytes = new HashMap<>(run.writtenBytes);
      ShuffleOutput earlier = outputOfRdd.get(run.rdd);
      if (earlier != null && earlier.stage() == run.id) {
        earlier.bytes().forEach((executor, wrote) -> bytes.merge(executor, wrote, Long::sum));
      }
      outputOfRdd.put(run.rdd, new ShuffleOutput(run.id, bytes));
    }
  }

  /** A task that ends after its stage was forgotten only counts in the totals. */
  void add(int id, int attempt, Task task) {
    Key key = new Key(id, attempt);
    StageRun run = totals.containsKey(key) ? runs.get(key) : open(id, attempt, task.launch());
    if (run != null) {
      run.add(task);
    }
    if (task.outcome() != Task.Outcome.RUNNING) {
      totals.computeIfPresent(key, (same, sums) -> sums.plus(task.metrics()));
    }
  }

  void setTraffic(int id, int attempt, List<Traffic> traffic) {
    StageRun run = runs.get(new Key(id, attempt));
    if (run != null) {
      run.traffic = traffic;
    }
  }

  Collection<StageRun> runs() {
    return runs.values();
  }

  List<StageTotals> totals() {
    return List.copyOf(totals.values());
  }

  private StageRun open(int id, int attempt, long now) {
    Key key = new Key(id, attempt);
    totals.putIfAbsent(key, new StageTotals(id, attempt, 0, 0, 0, 0));
    return runs.computeIfAbsent(
        key,
        any -> {
          StageRun run = new StageRun(id, attempt, now);
          run.repeated = attempt > 0 && succeeded.containsKey(id);
          return run;
        });
  }
}

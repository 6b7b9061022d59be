package dev.dovetail.sparklog.internal.replay;

import dev.dovetail.sparklog.internal.model.Executor;
import java.util.BitSet;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.PriorityQueue;

/**
 * One replay. Whenever a slot is free, it goes to the ready task that Spark took first, which keeps
 * Spark's order among stages and pools without knowing its policy.
 */
final class Scheduler {
  private enum Kind {
    ADD_EXECUTOR,
    REMOVE_EXECUTOR,
    SUBMIT_STAGE,
    FREE_SLOT,
    END_TASK,
    END_STAGE
  }

  private record Step(double at, Kind kind, int subject) implements Comparable<Step> {
    @Override
    public int compareTo(Step other) {
      return at == other.at ? kind.compareTo(other.kind) : Double.compare(at, other.at);
    }
  }

  private static final double MOST_REPEATED_START_MILLIS = 50;
  private static final BitSet NONE = new BitSet();

  private final Scenario scenario;
  private final QueryWork workload;
  private final PriorityQueue<Step> steps = new PriorityQueue<>();
  private final Slots slots;
  private final BitSet readyTasks = new BitSet();
  private final BitSet readyStages = new BitSet();
  private final BitSet endedStages = new BitSet();

  /** By task. */
  private final int[] launchedPieces;

  private final int[] endedPieces;

  /** By stage. */
  private final int[] endedTasks;

  /** By stage: no task below this number is ready. */
  private final int[] firstReady;

  private int submitted;
  private int endedInOrder;

  /** Since the query's start. */
  private double now;

  Scheduler(Scenario scenario) {
    this.scenario = scenario;
    workload = scenario.workload;
    slots = new Slots(workload.slots.length);
    launchedPieces = new int[workload.tasks.size()];
    endedPieces = new int[launchedPieces.length];
    endedTasks = new int[workload.all.size()];
    firstReady = new int[endedTasks.length];
  }

  OptionalDouble run() {
    planExecutors();
    long start = workload.query.info().start();
    for (StageWork other : workload.all.subList(workload.stages.size(), workload.all.size())) {
      if (!scenario.alone) {
        steps.add(new Step((double) (other.submitted - start), Kind.SUBMIT_STAGE, other.number));
      }
    }
    submitStages();
    while (endedInOrder < workload.stages.size()) {
      Step step = steps.poll();
      if (step == null) {
        return OptionalDouble.empty();
      }
      now = step.at;
      take(step);
      if (steps.isEmpty() || steps.element().at > now) {
        launchTasks();
      }
    }
    return OptionalDouble.of(now + Math.max(0, workload.endGap() - scenario.lessEndGap));
  }

  private void planExecutors() {
    long start = workload.query.info().start();
    for (int i = 0; i < scenario.slots.length; i++) {
      Executor executor = workload.query.executors().get(i);
      double added = (double) (executor.added() - start);
      if (scenario.slots[i] > 0 && !(scenario.noLosses && workload.replacements.get(i))) {
        slots.expect();
        steps.add(
            new Step(
                scenario.executorsReady && !workload.replacements.get(i)
                    ? Math.min(0, added)
                    : added,
                Kind.ADD_EXECUTOR,
                i));
        if (executor.removed() != Executor.NEVER && !(scenario.noLosses && workload.lost.get(i))) {
          steps.add(new Step((double) (executor.removed() - start), Kind.REMOVE_EXECUTOR, i));
        }
      }
    }
  }

  private void take(Step step) {
    int subject = step.subject;
    switch (step.kind) {
      case ADD_EXECUTOR -> slots.add(subject, scenario.slots[subject]);
      case REMOVE_EXECUTOR -> slots.remove(subject);
      case SUBMIT_STAGE -> {
        StageWork stage = workload.all.get(subject);
        stage.tasks.stream().filter(work -> !work.isRetry()).forEach(this::makeReady);
        endIfDone(stage);
      }
      case FREE_SLOT -> slots.release(subject);
      case END_TASK -> endPiece(workload.tasks.get(subject));
      case END_STAGE -> {
        endedStages.set(subject);
        while (endedInOrder < workload.byEnd.size()
            && endedStages.get(workload.byEnd.get(endedInOrder).number)) {
          endedInOrder++;
        }
        submitStages();
      }
    }
  }

  private void submitStages() {
    for (;
        submitted < workload.stages.size()
            && workload.stages.get(submitted).follows <= endedInOrder;
        submitted++) {
      long gap = workload.stages.get(submitted).gap;
      // A stage that is shared with an earlier query begins before this one.
      double wait = gap < 0 ? (double) gap : Math.max(0, gap - scenario.lessGap[submitted]);
      steps.add(new Step(now + wait, Kind.SUBMIT_STAGE, submitted));
    }
  }

  private void makeReady(TaskWork work) {
    int stage = work.stage.number;
    firstReady[stage] =
        readyStages.get(stage) ? Math.min(firstReady[stage], work.number) : work.number;
    readyStages.set(stage);
    readyTasks.set(work.number);
  }

  private void launchTasks() {
    while (slots.anyFree()) {
      TaskWork first = null;
      int where = -1;
      for (int stage = readyStages.nextSetBit(0);
          stage >= 0;
          stage = readyStages.nextSetBit(stage + 1)) {
        TaskWork work = workload.tasks.get(firstReady[stage]);
        if (first == null
            || work.offered() < first.offered()
            || (work.offered() == first.offered() && work.task.launch() < first.task.launch())) {
          int executor =
              slots.find(
                  work.executor, scenario.anyExecutor.get(stage) ? NONE : work.stage.avoided);
          if (executor >= 0) {
            first = work;
            where = executor;
          }
        }
      }
      if (first == null) {
        return;
      }
      launch(first, where);
    }
  }

  private void launch(TaskWork work, int executor) {
    int number = work.number;
    int pieces = Math.max(1, scenario.pieces[number]);
    double delay =
        launchedPieces[number] > 0 ? 0 : Math.max(0, work.delay() - scenario.lessDelay[number]);
    double whole = Math.max(0, work.length - scenario.shortened[number]);
    double startUp =
        Math.min(whole, (double) Math.max(0, work.length - work.task.metrics().runMillis()));
    // What is slow in starting a task, such as loading its code, is done once.
    double length =
        ((launchedPieces[number] == 0 ? startUp : Math.min(startUp, MOST_REPEATED_START_MILLIS))
                + (whole - startUp) / pieces)
            * speedRatio(work, executor);
    double held = work.length == 0 ? (double) work.held : length * work.held / work.length;
    slots.take(executor);
    steps.add(new Step(now + delay + held, Kind.FREE_SLOT, executor));
    if (work.stage.stage != null) {
      steps.add(new Step(now + delay + length, Kind.END_TASK, number));
    }
    if (++launchedPieces[number] == pieces) {
      readyTasks.clear(number);
      int stage = work.stage.number;
      firstReady[stage] = readyTasks.nextSetBit(number);
      readyStages.set(
          stage,
          firstReady[stage] >= 0 && workload.tasks.get(firstReady[stage]).stage == work.stage);
    }
  }

  private double speedRatio(TaskWork work, int executor) {
    Map<Integer, Double> slowdowns = work.stage.slowdowns;
    return slowdowns.isEmpty()
        ? 1
        : (scenario.restored.get(executor) ? 1 : slowdowns.getOrDefault(executor, 1.0))
            / slowdowns.getOrDefault(work.executor, 1.0);
  }

  private void endPiece(TaskWork work) {
    if (++endedPieces[work.number] >= scenario.pieces[work.number]) {
      if (work.next != null) {
        makeReady(work.next);
      }
      endedTasks[work.stage.number]++;
      endIfDone(work.stage);
    }
  }

  private void endIfDone(StageWork stage) {
    if (stage.stage != null && endedTasks[stage.number] == stage.tasks.size()) {
      steps.add(new Step(now + stage.tail, Kind.END_STAGE, stage.number));
    }
  }
}

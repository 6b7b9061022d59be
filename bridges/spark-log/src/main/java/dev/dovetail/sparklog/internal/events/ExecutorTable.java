package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An application's executors, and how many tasks each can run at once. */
final class ExecutorTable {
  private record TaskNeeds(double cpus, double gpus) {}

  private static final class Known {
    String host = "";
    long added = Executor.NEVER;
    long removed = Executor.NEVER;
    long firstLaunch = Executor.NEVER;
    long firstFinish = Executor.NEVER;
    long profile;
    long cores;
    int gpus;
  }

  private final Map<String, Known> known = new LinkedHashMap<>();
  private final Map<Long, TaskNeeds> profiles = new HashMap<>();
  private double taskCpus = 1;
  private int count;
  private boolean dynamic;

  void configure(Event environment) {
    dynamic =
        Boolean.parseBoolean(
            environment.child("Spark Properties").text("spark.dynamicAllocation.enabled").strip());
    taskCpus = environment.child("Spark Properties").real("spark.task.cpus", 1);
  }

  void addProfile(Event event) {
    Event needs = event.child("Task Resource Requests");
    profiles.put(
        event.number("Resource Profile Id"),
        new TaskNeeds(
            needs.child("cpus").real("Amount", taskCpus), needs.child("gpu").real("Amount", 0)));
  }

  void add(String id, long at, Event info) {
    Known executor = find(id);
    executor.host = info.text("Host");
    executor.added = Math.min(executor.added, at);
    executor.cores = info.number("Total Cores");
    executor.profile = info.number("Resource Profile Id");
    executor.gpus = info.child("Resources").child("gpu").list("addresses", String.class).size();
  }

  void remove(String id, long at) {
    Known executor = known.get(id);
    if (executor != null) {
      executor.removed = at;
    }
  }

  /** Also learns of an executor whose addition is missing from the events. */
  void ran(Task task, String host) {
    Known executor = find(task.executor());
    executor.host = host;
    executor.added = Math.min(executor.added, task.launch());
    executor.firstLaunch = Math.min(executor.firstLaunch, task.launch());
    if (task.outcome() != Task.Outcome.RUNNING) {
      executor.firstFinish = Math.min(executor.firstFinish, task.finish());
    }
  }

  void forgetRemovedBefore(long instant) {
    known.values().removeIf(executor -> executor.removed < instant);
  }

  /** Returns how many there have been. */
  int count() {
    return count;
  }

  /** An executor whose cores are not known has 0 slots. */
  List<Executor> between(long start, long end) {
    List<Executor> alive = new ArrayList<>();
    known.forEach(
        (id, each) -> {
          if (each.added <= end && each.removed >= start) {
            alive.add(
                new Executor(
                    id,
                    each.host,
                    slots(each),
                    each.added,
                    each.removed,
                    each.firstLaunch,
                    each.firstFinish,
                    dynamic));
          }
        });
    return alive;
  }

  private int slots(Known executor) {
    TaskNeeds needs = profiles.getOrDefault(executor.profile, new TaskNeeds(taskCpus, 0));
    double slots = needs.cpus > 0 ? executor.cores / needs.cpus : (double) executor.cores;
    return (int)
        (needs.gpus > 0 && executor.gpus > 0 ? Math.min(slots, executor.gpus / needs.gpus) : slots);
  }

  private Known find(String id) {
    return known.computeIfAbsent(
        id,
        any -> {
          count++;
          return new Known();
        });
  }
}

package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;

/** Reads tasks from the JSON of their start and end. */
final class TaskEvents {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private TaskEvents() {}

  static Task read(Event event, boolean ended) {
    Event info = event.child("Task Info");
    Event reason = event.child("Task End Reason");
    Task.Outcome outcome = ended ? Task.Outcome.of(reason.text("Reason")) : Task.Outcome.RUNNING;
    long launch = info.required("Launch Time");
    return new Task(
        info.required("Task ID"),
        (int) info.required("Index"),
        info.text("Speculative").equals("true"),
        info.text("Executor ID").intern(),
        launch,
        Math.max(launch, info.number("Finish Time")),
        outcome,
        outcome == Task.Outcome.FAILED
            ? reason.text(reason.has("Class Name") ? "Class Name" : "Reason")
            : "",
        event.has("Task Metrics") ? metrics(event.child("Task Metrics")) : TaskMetrics.NONE);
  }

  private static TaskMetrics metrics(Event task) {
    Event input = task.child("Input Metrics");
    Event read = task.child("Shuffle Read Metrics");
    Event write = task.child("Shuffle Write Metrics");
    return new TaskMetrics(
        task.number("Executor Run Time"),
        task.number("Executor CPU Time") / NANOS_PER_MILLI,
        task.number("JVM GC Time"),
        read.number("Fetch Wait Time"),
        write.number("Shuffle Write Time") / NANOS_PER_MILLI,
        input.number("Bytes Read"),
        input.number("Records Read"),
        read.number("Local Bytes Read"),
        read.number("Remote Bytes Read"),
        read.number("Total Records Read"),
        write.number("Shuffle Bytes Written"),
        write.number("Shuffle Records Written")
            + task.child("Output Metrics").number("Records Written"),
        task.number("Memory Bytes Spilled"),
        task.number("Disk Bytes Spilled"));
  }
}

package dev.dovetail.spark.internal.live;

import dev.dovetail.sparklog.internal.events.Event;
import dev.dovetail.sparklog.internal.events.Tracker;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEnvironmentUpdate;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerResourceProfileAdded;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.util.JsonProtocol;

/**
 * Feeds Spark's events to the tracker, whose lock it takes. All but those of tasks go through
 * Spark's own JSON, which is the same in every version and is read as an event log is.
 */
final class EventFeed extends SparkListener {
  private static final String MEASURE =
      "read the sizes of shuffle blocks, and estimates the traffic";
  private static final Pattern SQL_EVENT =
      Pattern.compile("SparkListenerSQL(?:ExecutionStart|ExecutionEnd|AdaptiveExecutionUpdate)");

  private final Tracker tracker;
  private final ShuffleWatch shuffles;
  private final DriverMeters meters;
  private final Faults faults;

  EventFeed(Tracker tracker, ShuffleWatch shuffles, DriverMeters meters, Faults faults) {
    this.tracker = tracker;
    this.shuffles = shuffles;
    this.meters = meters;
    this.faults = faults;
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    read(
        event,
        () ->
            tracker.task(
                event.stageId(),
                event.stageAttemptId(),
                ListenerTasks.started(event.taskInfo()),
                event.taskInfo().host()));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    read(
        event,
        () -> {
          Task task = ListenerTasks.ended(event);
          TaskInfo info = event.taskInfo();
          tracker.task(event.stageId(), event.stageAttemptId(), task, info.host());
          meters.taskEnded(task);
          faults.attempt(
              MEASURE,
              () ->
                  shuffles.taskEnded(
                      event.stageId(),
                      event.stageAttemptId(),
                      info.partitionId(),
                      task,
                      info.host()));
        });
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    faults.attempt(
        MEASURE,
        () ->
            shuffles.stageSubmitted(
                event.stageInfo().stageId(), event.stageInfo().attemptNumber()));
    forward(event);
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    read(
        event,
        () -> {
          StageInfo stage = event.stageInfo();
          List<Traffic> traffic = shuffles.stageCompleted(stage.stageId(), stage.attemptNumber());
          tracker.setTraffic(stage.stageId(), stage.attemptNumber(), traffic);
          traffic.forEach(meters::shuffled);
        });
    forward(event);
  }

  @Override
  public void onJobStart(SparkListenerJobStart event) {
    forward(event);
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd event) {
    forward(event);
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded event) {
    forward(event);
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    forward(event);
  }

  @Override
  public void onResourceProfileAdded(SparkListenerResourceProfileAdded event) {
    forward(event);
  }

  @Override
  public void onEnvironmentUpdate(SparkListenerEnvironmentUpdate event) {
    forward(event);
  }

  @Override
  public void onApplicationStart(SparkListenerApplicationStart event) {
    forward(event);
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    forward(event);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (SQL_EVENT.matcher(event.getClass().getSimpleName()).matches()) {
      forward(event);
    }
  }

  private void forward(SparkListenerEvent event) {
    read(event, () -> tracker.accept(Event.parse(JsonProtocol.sparkEventToJsonString(event))));
  }

  private void read(SparkListenerEvent event, Faults.Step step) {
    synchronized (tracker) {
      if (!faults.attempt("read " + event.getClass().getSimpleName(), step)) {
        tracker.lostEvent("one of Spark's events could not be read");
      }
    }
  }
}

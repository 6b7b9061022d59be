package dev.dovetail.spark.internal.live;

import dev.dovetail.sparklog.internal.events.Latest;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import scala.Option;

/**
 * Measures each stage's traffic from the driver's record of shuffle blocks. A stage is left out,
 * and its traffic estimated, if Spark has forgotten it by the time that the listener gets its
 * submission.
 */
final class ShuffleWatch {
  /** Each block is looked at twice, on the listener's thread. */
  private static final long MAX_BLOCKS = 20_000_000;

  private static final int MAX_STAGES = 1_000;
  private static final int REMEMBERED_MAP_TASKS = 100_000;

  private final SparkContext spark;
  private final Map<List<Integer>, StageTraffic> running = new Latest<>(MAX_STAGES);
  private final Map<Long, StageTraffic.MapOutput> outputsByTask =
      new Latest<>(REMEMBERED_MAP_TASKS);
  private final boolean hostIsLocal;

  ShuffleWatch(SparkContext spark) {
    this.spark = spark;
    SparkConf conf = spark.getConf();
    hostIsLocal =
        conf.getBoolean("spark.shuffle.readHostLocalDisk", true)
            && !conf.getBoolean("spark.shuffle.useOldFetchProtocol", false);
  }

  void stageSubmitted(int id, int attempt) throws ReflectiveOperationException {
    Option<org.apache.spark.scheduler.Stage> stage = spark.dagScheduler().stageIdToStage().get(id);
    if (stage.isEmpty()) {
      return;
    }
    ShuffleLineage lineage = new ShuffleLineage(stage.get().rdd());
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) spark.env().mapOutputTracker();
    Map<Integer, StageTraffic.Shuffle> shuffles = new HashMap<>();
    for (Map.Entry<Integer, Integer> reducers : lineage.reducerCounts.entrySet()) {
      Option<ShuffleStatus> status = tracker.shuffleStatuses().get(reducers.getKey());
      if (status.isEmpty()
          || (long) status.get().mapStatuses().length * reducers.getValue() > MAX_BLOCKS) {
        return;
      }
      shuffles.put(
          reducers.getKey(),
          new StageTraffic.Shuffle(
              status.get().mapStatuses().clone(), reducers.getValue(), outputsByTask));
    }
    running.put(List.of(id, attempt), new StageTraffic(lineage, shuffles, hostIsLocal));
  }

  void taskEnded(int stage, int attempt, int partition, Task task, String host)
      throws ReflectiveOperationException {
    if (task.metrics().shuffleWriteBytes() > 0) {
      outputsByTask.put(
          task.id(), new StageTraffic.MapOutput(stage, task.metrics().shuffleWriteBytes()));
    }
    // A stage stays measured only while the blocks of every task are known.
    StageTraffic traffic = running.remove(List.of(stage, attempt));
    if (traffic != null && traffic.add(partition, task, host)) {
      running.put(List.of(stage, attempt), traffic);
    }
  }

  /** Returns the stage's matrices, or none if they were not measured. */
  List<Traffic> stageCompleted(int id, int attempt) {
    StageTraffic traffic = running.remove(List.of(id, attempt));
    return traffic == null ? List.of() : traffic.matrices();
  }
}

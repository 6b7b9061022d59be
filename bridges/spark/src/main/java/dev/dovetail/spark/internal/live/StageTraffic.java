package dev.dovetail.spark.internal.live;

import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.model.TaskMetrics;
import dev.dovetail.sparklog.internal.model.Traffic;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.storage.BlockManagerId;

/**
 * The traffic of one running stage. Spark keeps a block's size only to within 10%, so sizes are
 * scaled to what their map task wrote, and then to the local and remote bytes that a task read.
 */
final class StageTraffic {
  /** What a map task wrote. */
  record MapOutput(int stage, long bytes) {}

  /** One shuffle that the stage reads. */
  static final class Shuffle {
    private final MapStatus[] maps;
    private final double[] scales;
    private final Traffic.Builder matrix = new Traffic.Builder();
    private int writerStage = -1;

    /** The status of a map task whose output is lost is null. */
    Shuffle(MapStatus[] maps, int reducers, Map<Long, MapOutput> outputsByTask) {
      this.maps = maps;
      scales = new double[maps.length];
      for (int map = 0; map < maps.length; map++) {
        MapOutput output = maps[map] == null ? null : outputsByTask.get(maps[map].mapId());
        scales[map] =
            output == null ? 1 : (double) output.bytes / Math.max(1, size(map, 0, reducers));
        writerStage = output == null ? writerStage : output.stage;
      }
    }

    private long size(int map, int firstReducer, int endReducer) {
      long sum = 0;
      for (int reducer = firstReducer; reducer < endReducer; reducer++) {
        sum += maps[map].getSizeForBlock(reducer);
      }
      return sum;
    }
  }

  private record Source(Shuffle shuffle, String executor, boolean local) {}

  private final ShuffleLineage lineage;
  private final Map<Integer, Shuffle> shuffles;
  private final boolean hostIsLocal;
  private final Set<Shuffle> read = new LinkedHashSet<>();

  /** Takes whether Spark counts what a task reads from its own host as local. */
  StageTraffic(ShuffleLineage lineage, Map<Integer, Shuffle> shuffles, boolean hostIsLocal) {
    this.lineage = lineage;
    this.shuffles = shuffles;
    this.hostIsLocal = hostIsLocal;
  }

  /** Returns false if the task read bytes of which no block is known. */
  boolean add(int partition, Task task, String host) throws ReflectiveOperationException {
    TaskMetrics metrics = task.metrics();
    if (metrics.shuffleReadBytes() == 0) {
      return true;
    }
    Map<Source, Double> expected = expected(partition, task.executor(), host);
    double all = expected.values().stream().mapToDouble(bytes -> bytes).sum();
    double local =
        expected.entrySet().stream()
            .filter(each -> each.getKey().local)
            .mapToDouble(Map.Entry::getValue)
            .sum();
    // Blocks can move after they are written, as when an executor is decommissioned.
    boolean hasLocalAndRemote = local > 0 && local < all;
    expected.forEach(
        (source, bytes) -> {
          double scale =
              !hasLocalAndRemote
                  ? metrics.shuffleReadBytes() / all
                  : source.local
                      ? metrics.localBytes() / local
                      : metrics.remoteBytes() / (all - local);
          source.shuffle.matrix.add(source.executor, task.executor(), bytes * scale);
          read.add(source.shuffle);
        });
    return all > 0;
  }

  private Map<Source, Double> expected(int partition, String executor, String host)
      throws ReflectiveOperationException {
    Map<Source, Double> expected = new LinkedHashMap<>();
    for (ShuffleLineage.Blocks blocks : lineage.blocks(partition)) {
      Shuffle shuffle = shuffles.get(blocks.shuffle());
      for (int map = blocks.firstMap();
          shuffle != null && map < Math.min(blocks.endMap(), shuffle.maps.length);
          map++) {
        long size =
            shuffle.maps[map] == null
                ? 0
                : shuffle.size(map, blocks.firstReducer(), blocks.endReducer());
        if (size > 0) {
          BlockManagerId writer = shuffle.maps[map].location();
          boolean local =
              writer.executorId().equals(executor) || (hostIsLocal && writer.host().equals(host));
          expected.merge(
              new Source(shuffle, writer.executorId(), local),
              size * shuffle.scales[map],
              Double::sum);
        }
      }
    }
    return expected;
  }

  List<Traffic> matrices() {
    return read.stream()
        .map(shuffle -> shuffle.matrix.build(shuffle.writerStage, false))
        .sorted(Comparator.comparingInt(Traffic::writerStage))
        .toList();
  }
}

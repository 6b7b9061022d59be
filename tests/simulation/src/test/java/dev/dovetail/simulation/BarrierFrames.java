package dev.dovetail.simulation;

import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.simulation.world.Cluster;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the frames of one barrier, heartbeats and credit aside. */
public final class BarrierFrames {
  private BarrierFrames() {}

  public static void main(String[] arguments) {
    for (int ranks = 16; ranks <= 256; ranks *= 2) {
      System.out.println(ranks + " ranks: " + count(ranks) + " frames");
    }
  }

  static long count(int ranks) {
    try (Cluster cluster = RelayTest.start(3, ranks)) {
      cluster.world.frames.clear();
      List<Work<Void>> barriers =
          cluster.engines().stream().map(engine -> engine.context().barrier("b")).toList();
      barriers.forEach(cluster::await);
      Map<FrameType, Long> frames = new EnumMap<>(cluster.world.frames);
      frames.keySet().removeAll(List.of(FrameType.PING, FrameType.PONG, FrameType.CREDIT));
      return frames.values().stream().mapToLong(count -> count).sum();
    }
  }
}

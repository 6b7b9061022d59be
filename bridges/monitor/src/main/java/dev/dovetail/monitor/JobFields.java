package dev.dovetail.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.Map;

/** What a live run document has beyond a saved one. */
final class JobFields {
  private JobFields() {}

  static void add(ObjectNode document, JobState job) {
    document.put("job", job.name).put("over", job.isOver()).put("now", JobWording.headline(job));
    ArrayNode states = document.putArray("states");
    job.states.forEach(state -> states.add(EnumLabels.of(state)));
    Failure error = job.error;
    if (error != null) {
      document.put("verdict", "the run failed: " + error.text());
      ObjectNode node =
          document
              .putObject("error")
              .putNull("rank")
              .put("kind", EnumLabels.of(error.kind()))
              .put("text", error.text());
      error.rank().ifPresent(rank -> node.put("rank", rank));
    }
    StallChain stall = job.stall;
    if (stall != null) {
      if (error == null) {
        document.put("verdict", JobWording.headline(job));
      }
      ObjectNode node = document.putObject("stall").put("rank", stall.culprit());
      addWait(node, stall.longest());
      ArrayNode waits = node.putArray("waits");
      for (StallChain.Group group : stall.groups()) {
        ObjectNode wait = waits.addObject();
        group.ranks().forEach(wait.putArray("ranks")::add);
        addWait(wait.put("for_rank", group.longest().awaited()), group.longest());
      }
      node.putPOJO(
          "threads",
          job.ranks.get(stall.culprit()).stacks().stream()
              .map(
                  stack ->
                      Map.of(
                          "name", stack.name(), "state", stack.state(), "frames", stack.frames()))
              .toList());
    }
  }

  private static void addWait(ObjectNode node, RankUpdate.Wait wait) {
    node.put("operation", wait.operation()).put("seconds", wait.nanos() / 1e9);
  }
}

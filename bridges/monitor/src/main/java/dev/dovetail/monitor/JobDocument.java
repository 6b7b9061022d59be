package dev.dovetail.monitor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** A job's run document, with the fields that only a live job has. */
final class JobDocument {
  private JobDocument() {}

  static void write(JobState job, RunReport run, Writer out) throws IOException {
    RunDocument.write(job.error == null ? run : run.withError(job.error), fields(job), out);
  }

  static void writeEmpty(Writer out) throws IOException {
    RunDocument.write(
        RunReport.of(List.of()), JsonNodeFactory.instance.objectNode().putNull("stall"), out);
  }

  private static ObjectNode fields(JobState job) {
    ObjectNode document = JsonNodeFactory.instance.objectNode().putNull("stall");
    document.put("job", job.name).put("over", job.isOver()).put("now", JobWording.headline(job));
    ArrayNode states = document.putArray("states");
    job.states.forEach(state -> states.add(EnumLabels.of(state)));
    StallChain stall = job.stall;
    if (stall != null) {
      if (job.error == null) {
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
    return document;
  }

  private static void addWait(ObjectNode node, RankUpdate.Wait wait) {
    node.put("operation", wait.operation()).put("seconds", wait.nanos() / 1e9);
  }
}

package dev.dovetail.engine.internal.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's list of tasks for each node: {@code 4(x2),3} is two nodes of four, then one of three. */
final class SlurmTasks {
  private static final Pattern GROUP = Pattern.compile("([1-9][0-9]{0,5})(?:\\(x([0-9]{1,6})\\))?");

  private SlurmTasks() {}

  /** Returns the step's tasks on this node, or nothing if the variables do not say. */
  static Optional<Integer> onThisNode(Variables variables) {
    String node = variables.text("SLURM_NODEID").orElse("");
    if (!node.matches("[0-9]{1,6}")) {
      return Optional.empty();
    }
    int nodesBefore = Integer.parseInt(node);
    for (String text : variables.text("SLURM_STEP_TASKS_PER_NODE").orElse("").split(",", -1)) {
      Matcher group = GROUP.matcher(text);
      if (!group.matches()) {
        break;
      }
      nodesBefore -= group.group(2) == null ? 1 : Integer.parseInt(group.group(2));
      if (nodesBefore < 0) {
        return Optional.of(Integer.parseInt(group.group(1)));
      }
    }
    return Optional.empty();
  }
}

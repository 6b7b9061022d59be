package dev.dovetail.sparklog.internal.output;

import dev.dovetail.profile.page.internal.Html;
import dev.dovetail.profile.page.internal.TimeAxis;
import dev.dovetail.sparklog.internal.model.Executor;
import dev.dovetail.sparklog.internal.model.SparkQuery;
import dev.dovetail.sparklog.internal.model.Stage;
import dev.dovetail.sparklog.internal.model.Task;
import dev.dovetail.sparklog.internal.verdict.SparkFinding;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A query's stages over time, and how many of each executor's slots its tasks held. */
final class QueryTimeline {
  private static final int MOST_LANES = 32;
  private static final int SLICES = 256;
  private static final int PITCH = 18;
  private static final int HEIGHT = 14;

  private final Html html;
  private final SparkQuery query;
  private final double millis;
  private int top;

  private QueryTimeline(Html html, SparkQuery query) {
    this.html = html;
    this.query = query;
    this.millis = (double) Math.max(1, query.info().millis());
  }

  static void draw(Html html, SparkQuery query, List<SparkFinding> findings) {
    new QueryTimeline(html, query).draw(findings);
  }

  private void draw(List<SparkFinding> findings) {
    Set<Integer> blamedStages =
        findings.stream().map(SparkFinding::stage).collect(Collectors.toSet());
    Set<String> blamed = findings.stream().map(SparkFinding::executor).collect(Collectors.toSet());
    List<Stage> stages = longest(query);
    List<Executor> executors =
        query.executors().stream()
            .sorted(Comparator.comparing(executor -> !blamed.contains(executor.id())))
            .limit(MOST_LANES)
            .sorted(Comparator.comparing(Executor::id, Executor.ID_ORDER))
            .toList();
    html.open("p", "class", "note")
        .key("own-code", "stage")
        .key("waiting", "stage with a finding")
        .key("inserting", "share of the slots in use")
        .key("outside", "executor alive");
    if (stages.size() < query.stages().size() || executors.size() < query.executors().size()) {
      html.text(
          ". Drawn: the %s longest of %s stages, and %s of %s executors."
              .formatted(
                  stages.size(),
                  query.stages().size(),
                  executors.size(),
                  query.executors().size()));
    }
    html.close()
        .svg(
            TimeAxis.WIDTH,
            (stages.size() + executors.size()) * PITCH + 22,
            "Stages and executors over time");
    for (Stage stage : stages) {
      boolean marked = blamedStages.contains(stage.id());
      lane("stage " + stage.number(), stage.node(), marked);
      box(marked ? "waiting" : "own-code", stage.submitted(), stage.completed());
      html.close();
    }
    Map<String, List<Task>> tasks =
        query.stages().stream()
            .flatMap(stage -> stage.tasks().stream())
            .collect(Collectors.groupingBy(Task::executor));
    for (Executor executor : executors) {
      lane("exec. " + executor.id(), executor.host(), blamed.contains(executor.id()));
      box("outside", executor.added(), executor.removed());
      html.element(
              "path",
              "",
              "class",
              "inserting",
              "d",
              load(tasks.getOrDefault(executor.id(), List.of()), executor.slots()))
          .close();
    }
    TimeAxis.draw(html, top, (long) (millis * 1e6));
    html.close();
  }

  /** Returns the longest stages, in the order of their submission. */
  static List<Stage> longest(SparkQuery query) {
    return query.stages().stream()
        .sorted(Comparator.comparingLong(stage -> -stage.millis()))
        .limit(MOST_LANES)
        .sorted(Comparator.comparingLong(Stage::submitted))
        .toList();
  }

  private void lane(String label, String title, boolean blamed) {
    top += PITCH;
    html.open("g", "class", "lane").element("title", title);
    html.element(
        "text",
        label,
        "x",
        TimeAxis.LEFT - 6,
        "y",
        top - 7,
        "text-anchor",
        "end",
        "class",
        blamed ? "blamed" : "");
  }

  private void box(String style, long from, long to) {
    html.element(
        "rect",
        "",
        "class",
        style,
        "x",
        TimeAxis.LEFT + TimeAxis.PLOT * share(from),
        "y",
        top - PITCH,
        "width",
        Math.max(1, TimeAxis.PLOT * (share(to) - share(from))),
        "height",
        HEIGHT);
  }

  /** Returns the outline of a step chart. */
  private String load(List<Task> tasks, int slots) {
    double[] running = new double[SLICES];
    for (Task task : tasks) {
      double from = SLICES * share(task.launch());
      double to = SLICES * share(task.finish());
      for (int slice = (int) from; slice < to; slice++) {
        running[slice] += Math.min(to, slice + 1) - Math.max(from, slice);
      }
    }
    double full = slots > 0 ? slots : Math.max(1, Arrays.stream(running).max().orElse(1));
    int floor = top - PITCH + HEIGHT;
    StringBuilder path = new StringBuilder("M" + TimeAxis.LEFT + " " + floor);
    long before = 0;
    for (int slice = 0; slice <= SLICES; slice++) {
      long height =
          slice == SLICES
              ? 0
              : Math.min(HEIGHT, (long) Math.ceil(HEIGHT * running[slice] / full - 0.01));
      if (height != before) {
        path.append('H')
            .append(TimeAxis.LEFT + TimeAxis.PLOT * slice / SLICES)
            .append('V')
            .append(floor - height);
      }
      before = height;
    }
    return path.append('z').toString();
  }

  private double share(long instant) {
    return Math.max(0, Math.min(1, ((double) instant - query.info().start()) / millis));
  }
}

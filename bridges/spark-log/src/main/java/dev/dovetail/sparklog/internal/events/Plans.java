package dev.dovetail.sparklog.internal.events;

import dev.dovetail.sparklog.internal.model.StagePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The plans of one SQL execution, cut at their exchanges. A stage is tied to its part by the ids of
 * the SQL metrics that its tasks updated; a later plan of adaptive execution replaces an earlier.
 */
final class Plans {
  /** Parts of nodes' names, those first that are most likely to take a stage's time. */
  private static final List<String> BY_WEIGHT =
      List.of(
          "SortMergeJoin",
          "ShuffledHashJoin",
          "CartesianProduct",
          "NestedLoopJoin",
          "Python",
          "Pandas",
          "Window",
          "Scan",
          "Aggregate",
          "Join",
          "Sort",
          "Generate",
          "Write",
          "Insert",
          "Range");

  /** Of other nodes only the name is shown, since their text holds paths, filters and options. */
  private static final Pattern SHOWN_WITH_KEYS =
      Pattern.compile(
          "SortMergeJoin|ShuffledHashJoin|BroadcastHashJoin|Sort\\b|Exchange|\\w*Aggregate");

  /**
   * Ids of expressions, and what follows the keys, such as a join's condition with its literals.
   */
  private static final Pattern NOISE =
      Pattern.compile(
          "#\\d+L?|, functions=.*(?=\\)$)|, functions=.*|, (?:[A-Z_]{9,}|true|false|Build\\w+|\\[(?:plan_)?id=).*| NULLS (?:FIRST|LAST)|(?<=\\], (?:Inner|Cross|(?:Left|Right|Full)(?:Outer|Semi|Anti))), .*");

  private static final int MAX_NODE_TEXT = 120;

  /** The nodes between exchanges. */
  private static final class Part {
    final List<String> reads = new ArrayList<>();
    final String writes;
    String main = "";
    int weight = BY_WEIGHT.size();
    boolean coalesced;

    Part(String writes) {
      this.writes = writes;
    }
  }

  private record SqlMetric(Part part, String spiller) {}

  private final Map<Long, SqlMetric> metrics = new HashMap<>();
  private boolean adaptive;

  void add(Event plan) {
    add(plan, new Part(""));
  }

  private void add(Event node, Part part) {
    String name = node.text("nodeName").strip();
    adaptive |= name.equals("AdaptiveSparkPlan");
    part.coalesced |=
        name.contains("ShuffleRead") && node.text("simpleString").contains("coalesced");
    boolean shuffle =
        name.endsWith("Exchange") && !name.contains("Broadcast") && !name.startsWith("Reused");
    Part below =
        shuffle
            ? new Part(describe(node, name))
            : name.contains("BroadcastExchange") || name.startsWith("Subquery")
                ? new Part("")
                : part;
    if (shuffle) {
      part.reads.add(below.writes);
    }
    for (int weight = 0; weight < part.weight; weight++) {
      if (name.contains(BY_WEIGHT.get(weight))) {
        part.weight = weight;
        part.main = describe(node, name);
      }
    }
    for (Event metric : node.list("metrics", Event.class)) {
      String what = metric.text("name");
      boolean written = what.startsWith("shuffle ") || what.startsWith("data size");
      metrics.put(
          metric.number("accumulatorId"),
          new SqlMetric(
              written ? below : part, what.startsWith("spill size") ? describe(node, name) : ""));
    }
    for (Event child : node.list("children", Event.class)) {
      add(child, below);
    }
  }

  private static String describe(Event node, String name) {
    String text = node.text("simpleString");
    text = SHOWN_WITH_KEYS.matcher(text).lookingAt() ? NOISE.matcher(text).replaceAll("") : name;
    return text.codePointCount(0, text.length()) <= MAX_NODE_TEXT
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_NODE_TEXT)) + "...";
  }

  /** Takes a stage's accumulators by id. */
  StagePlan of(Map<Long, Long> accumulators) {
    Map<Part, Integer> votes = new LinkedHashMap<>();
    String spiller = "";
    long most = 0;
    for (Map.Entry<Long, Long> accumulator : accumulators.entrySet()) {
      SqlMetric metric = metrics.get(accumulator.getKey());
      if (metric != null) {
        votes.merge(metric.part, 1, Integer::sum);
        if (!metric.spiller.isEmpty() && accumulator.getValue() > most) {
          most = accumulator.getValue();
          spiller = metric.spiller;
        }
      }
    }
    if (votes.isEmpty()) {
      return StagePlan.NONE;
    }
    Part part = Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
    String exchange = part.reads.isEmpty() ? part.writes : part.reads.get(0);
    return new StagePlan(
        part.main.isEmpty() ? exchange : part.main,
        spiller,
        List.copyOf(part.reads),
        part.writes,
        adaptive,
        part.coalesced);
  }
}

package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Part of a run that every rank has traced without a gap: the whole run, or one sampled stretch.
 */
final class Section {
  /** By rank: its rows, and the instant at which it begins. */
  final int[] firstStep;

  final int[] stepsEnd;
  final int[] firstCall;
  final int[] callsEnd;
  final long[] start;
  long end = Long.MIN_VALUE;

  /** How many sections like it it stands for. */
  double weight = 1;

  /** The node at its earliest start; then one for each rank's start, and one for its end. */
  int firstNode;

  private Section(int ranks) {
    firstStep = new int[ranks];
    stepsEnd = new int[ranks];
    firstCall = new int[ranks];
    callsEnd = new int[ranks];
    start = new long[ranks];
  }

  /** Returns the sections of a run that began and ended at these instants. */
  static List<Section> of(List<RankTrace> ranks, long began, long ended) throws NoReplayException {
    long threshold = ranks.stream().mapToLong(rank -> rank.trace.threshold()).max().orElse(0);
    if (threshold == 0) {
      Section whole = new Section(ranks.size());
      ranks.forEach(rank -> whole.cover(rank, 0, rank.trace.stretches().size() - 1, began));
      return List.of(whole);
    }
    Map<Long, Section> byIndex = new TreeMap<>();
    Map<Long, Integer> holders = new HashMap<>();
    for (RankTrace rank : ranks) {
      Rows stretches = rank.trace.stretches();
      for (int row = 0; row < stretches.size(); row++) {
        long index = stretches.get(row, StretchRow.INDEX);
        byIndex
            .computeIfAbsent(index, any -> new Section(ranks.size()))
            .cover(rank, row, row, began);
        holders.merge(index, 1, Integer::sum);
      }
    }
    byIndex.keySet().removeIf(index -> !Objects.equals(holders.get(index), ranks.size()));
    for (RankTrace rank : ranks) {
      requireLongStretches(rank.trace.stretches(), byIndex.keySet(), threshold, ended - began);
    }
    List<Section> sections = List.copyOf(byIndex.values());
    weigh(sections, threshold, began, ended);
    return sections;
  }

  long earliestStart() {
    return Arrays.stream(start).min().orElseThrow();
  }

  /**
   * Its time counts from here, since the section before it lasts until the last rank is through.
   */
  long latestStart() {
    return Arrays.stream(start).max().orElseThrow();
  }

  int startNode(int rank) {
    return firstNode + 1 + rank;
  }

  int endNode() {
    return firstNode + 1 + start.length;
  }

  private double nanos() {
    return (double) Math.max(1, end - latestStart());
  }

  private void cover(RankTrace rank, int first, int last, long began) {
    Rows stretches = rank.trace.stretches();
    int at = rank.rank;
    firstStep[at] = first == 0 ? 0 : stretches.getInt(first - 1, StretchRow.STEPS_END);
    firstCall[at] = first == 0 ? 0 : stretches.getInt(first - 1, StretchRow.CALLS_END);
    stepsEnd[at] = stretches.getInt(last, StretchRow.STEPS_END);
    callsEnd[at] = stretches.getInt(last, StretchRow.CALLS_END);
    start[at] = first == 0 ? began : rank.common(stretches.get(first, StretchRow.START));
    end = Math.max(end, rank.common(stretches.get(last, StretchRow.END)));
  }

  /** A long stretch stands for no other, so none can stand in for it. */
  private static void requireLongStretches(
      Rows stretches, Set<Long> common, long threshold, long wholeNanos) throws NoReplayException {
    long lost = 0;
    for (int row = 0; row < stretches.size(); row++) {
      long nanos = stretches.get(row, StretchRow.END) - stretches.get(row, StretchRow.START);
      lost +=
          nanos > 2 * threshold && !common.contains(stretches.get(row, StretchRow.INDEX))
              ? nanos
              : 0;
    }
    if (common.isEmpty() || lost > wholeNanos / 20) {
      throw new NoReplayException("the ranks kept different parts of their traces");
    }
  }

  /** Those that were kept by chance share the time of those that were dropped. */
  private static void weigh(List<Section> sections, long threshold, long began, long ended) {
    double rest = (double) (ended - began);
    List<Section> drawn = new ArrayList<>();
    for (Section section : sections) {
      if (section.nanos() >= (double) threshold
          || section.latestStart() == began
          || section.end == ended) {
        rest -= section.nanos();
      } else {
        drawn.add(section);
      }
    }
    for (Section section : drawn) {
      section.weight = Math.max(1, rest / drawn.size() / section.nanos());
    }
  }
}

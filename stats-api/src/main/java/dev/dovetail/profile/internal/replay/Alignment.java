package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.StepRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches the ranks' calls with each other, and finds the step that each step follows. */
final class Alignment {
  private record Key(String name, long occurrence, int repeat) {}

  final List<RankTrace> ranks;
  final List<Section> sections;
  final List<Call> calls = new ArrayList<>();
  final List<String> operations = new ArrayList<>();

  /** By section: the number after that of its last call. */
  final int[] callsEnd;

  /** By rank: the step that ends its work, or -1. */
  final int[] lastSteps;

  private final Map<String, Integer> operationNumbers = new HashMap<>();
  private final Map<String, Integer> callCounts = new HashMap<>();

  /**
   * Whether different threads had calls open at once. If not, one may go on where another stops.
   */
  final boolean concurrent;

  /**
   * Whether waits for messages and gathers are left out. If the replay fits without them, they
   * ended before the calls that followed could.
   */
  boolean skipsUntraced;

  Alignment(List<RankTrace> ranks, List<Section> sections) {
    this.ranks = ranks;
    this.sections = sections;
    this.callsEnd = new int[sections.size()];
    this.lastSteps = new int[ranks.size()];
    Arrays.fill(lastSteps, -1);
    for (int i = 0; i < sections.size(); i++) {
      Map<Key, Integer> numbers = new HashMap<>();
      for (RankTrace rank : ranks) {
        match(sections.get(i), rank, numbers);
      }
      callsEnd[i] = calls.size();
    }
    for (Call call : calls) {
      call.complete = ranks.stream().allMatch(rank -> succeeded(call, rank));
    }
    this.concurrent = ranks.stream().anyMatch(this::overlapsThreads);
    for (Section section : sections) {
      ranks.forEach(rank -> link(section, rank));
    }
  }

  /** Returns a step's call if that is complete. */
  @Nullable Call completeCall(RankTrace rank, int step) {
    Call call = step < 0 || rank.callOf[step] < 0 ? null : calls.get(rank.callOf[step]);
    return call != null && call.complete ? call : null;
  }

  int operation(String name) {
    return operationNumbers.getOrDefault(name, -1);
  }

  private void match(Section section, RankTrace rank, Map<Key, Integer> numbers) {
    Map<Long, Integer> bySerial = new HashMap<>();
    Map<String, Integer> unnumbered = new HashMap<>();
    for (int row = section.firstCall[rank.rank]; row < section.callsEnd[rank.rank]; row++) {
      String name = rank.trace.names().get(row);
      long occurrence = rank.calls.get(row, CallRow.OCCURRENCE);
      Key key =
          new Key(name, occurrence, occurrence > 0 ? 0 : unnumbered.merge(name, 1, Integer::sum));
      int number = numbers.computeIfAbsent(key, this::addCall);
      calls.get(number).rows[rank.rank] = row;
      bySerial.put(rank.calls.get(row, CallRow.SERIAL), number);
    }
    for (int step = section.firstStep[rank.rank]; step < section.stepsEnd[rank.rank]; step++) {
      Integer number = bySerial.get(rank.steps.get(step, StepRow.CALL));
      if (rank.point(step) == StepRow.END) {
        lastSteps[rank.rank] = step;
      } else if (number != null) {
        rank.callOf[step] = number;
        int[] byRank = calls.get(number).steps[rank.point(step)];
        byRank[rank.rank] = byRank[rank.rank] < 0 ? step : byRank[rank.rank];
      }
    }
  }

  private int addCall(Key key) {
    if (operationNumbers.putIfAbsent(key.name, operations.size()) == null) {
      operations.add(key.name);
    }
    calls.add(
        new Call(operation(key.name), callCounts.merge(key.name, 1, Integer::sum), ranks.size()));
    return calls.size() - 1;
  }

  private static boolean succeeded(Call call, RankTrace rank) {
    int row = call.rows[rank.rank];
    return row >= 0 && !rank.has(row, CallRow.FAILED) && call.steps[StepRow.FINISH][rank.rank] >= 0;
  }

  private boolean overlapsThreads(RankTrace rank) {
    long thread = 0;
    long openUntil = Long.MIN_VALUE;
    for (int step = 0; step < rank.steps.size(); step++) {
      if (rank.point(step) == StepRow.OPEN && rank.callOf[step] >= 0) {
        if (rank.at(step) < openUntil && rank.thread(step) != thread) {
          return true;
        }
        thread = rank.thread(step);
        openUntil = Math.max(openUntil, rank.endedAt(calls.get(rank.callOf[step]).rows[rank.rank]));
      }
    }
    return false;
  }

  private void link(Section section, RankTrace rank) {
    int first = section.firstStep[rank.rank];
    int end = section.stepsEnd[rank.rank];
    Map<Long, Integer> latestOfThread = new HashMap<>();
    Set<Long> later = new HashSet<>();
    for (int step = end - 1; concurrent && step >= first; step--) {
      rank.lastOfThread.set(step, later.add(rank.thread(step)));
    }
    for (int step = first; step < end; step++) {
      int onThread = Objects.requireNonNullElse(latestOfThread.put(rank.thread(step), step), -1);
      int onRank = step == first ? -1 : step - 1;
      Call call = rank.callOf[step] < 0 ? null : calls.get(rank.callOf[step]);
      int point = rank.point(step);
      if (point == StepRow.FINISH || point == StepRow.AWAIT) {
        int open = call == null ? -1 : call.steps[StepRow.OPEN][rank.rank];
        rank.previous[step] = open < step ? Math.max(onThread, open) : onThread;
      } else if (!concurrent) {
        rank.previous[step] = onRank;
      } else if (onThread < 0) {
        rank.previous[step] =
            call == null ? onRank : before(rank, first, step, firstOpenedAt(call));
      } else {
        boolean joins =
            rank.lastOfThread.get(onRank)
                && 10 * (rank.at(step) - rank.at(onRank)) < rank.at(step) - rank.at(onThread);
        // A thread that goes on just as another ends has most likely been waiting for it.
        rank.previous[step] = joins ? onRank : onThread;
      }
    }
  }

  /** A new thread is taken to have started when the quickest rank's reached the call. */
  private long firstOpenedAt(Call call) {
    int[] opens = call.steps[StepRow.OPEN];
    return ranks.stream()
        .filter(rank -> opens[rank.rank] >= 0)
        .mapToLong(rank -> rank.at(opens[rank.rank]))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static int before(RankTrace rank, int first, int step, long instant) {
    int found = step - 1;
    while (found >= first && rank.at(found) > instant) {
      found--;
    }
    return found < first ? -1 : found;
  }
}

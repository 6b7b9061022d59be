package dev.dovetail.profile.internal.flight;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.FlightData;
import dev.dovetail.profile.internal.trace.FlightData.State;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Matches the ranks' flight records by epoch, name and occurrence, to show where they diverge. */
public final class FlightComparison {
  private static final int MAX_OPERATIONS = 8;

  private record Key(long epoch, String name, long occurrence) {
    static Key of(FlightData record) {
      return new Key(record.epoch(), record.name(), record.occurrence());
    }
  }

  private FlightComparison() {}

  /** Returns, for each operation that some rank did not complete, how each rank stood in it. */
  public static List<String> divergence(RunData run) {
    Map<Key, FlightData> unfinished = new LinkedHashMap<>();
    long epoch = run.ranks().stream().mapToLong(RankData::resets).min().orElse(0);
    run.ranks().stream()
        .flatMap(rank -> rank.flights().stream())
        .filter(record -> record.state() != State.DONE && record.epoch() >= epoch)
        .sorted(Comparator.comparingDouble(FlightData::ageSeconds).reversed())
        .forEach(record -> unfinished.putIfAbsent(Key.of(record), record));
    List<String> lines = new ArrayList<>();
    for (FlightData operation : unfinished.values().stream().limit(MAX_OPERATIONS).toList()) {
      Map<String, List<Integer>> ranksByState = new LinkedHashMap<>();
      for (RankData rank : run.ranks()) {
        ranksByState
            .computeIfAbsent(state(rank, operation), s -> new ArrayList<>())
            .add(rank.rank());
      }
      boolean alike = ranksByState.size() == 1;
      lines.add((alike ? "Unfinished: " : "The ranks diverged at ") + title(operation));
      ranksByState.forEach((state, ranks) -> lines.add("  " + Wording.ranks(ranks) + ": " + state));
    }
    if (unfinished.size() > MAX_OPERATIONS) {
      lines.add(
          "And " + Wording.count(unfinished.size() - MAX_OPERATIONS, "later operation") + ".");
    }
    if (!run.missingRanks().isEmpty()) {
      lines.add(missing(run.missingRanks(), List.copyOf(unfinished.values())));
    }
    return lines;
  }

  private static String missing(List<Integer> missing, List<FlightData> unfinished) {
    List<Integer> awaited =
        missing.stream()
            .filter(rank -> unfinished.stream().anyMatch(r -> r.waitingFor().contains(rank)))
            .collect(Collectors.toList());
    String line = "There is no report of " + Wording.ranks(missing) + ".";
    return awaited.isEmpty()
        ? line
        : line
            + " The others were waiting for "
            + Wording.ranks(awaited)
            + "; a rank that was killed, frozen or cut off leaves none.";
  }

  private static String state(RankData rank, FlightData operation) {
    List<FlightData> records = rank.flights();
    boolean passed = false;
    for (int i = records.size() - 1; i >= 0; i--) {
      FlightData record = records.get(i);
      if (Key.of(record).equals(Key.of(operation))) {
        return (record.kind().equals(operation.kind())
                ? ""
                : "called it as " + record.kind() + "; ")
            + state(record);
      }
      passed |=
          record.epoch() == operation.epoch()
              && record.name().equals(operation.name())
              && record.occurrence() > operation.occurrence();
    }
    if (passed) {
      return "has gone on to later calls of this name";
    }
    if (records.isEmpty()) {
      return "never started it, nor any other operation";
    }
    boolean remembers =
        records.size() < FlightData.CAPACITY
            || records.stream()
                .anyMatch(r -> r.epoch() < operation.epoch() || r.name().equals(operation.name()));
    return (remembers ? "never started it" : "has no record of it")
        + "; the latest operation there is "
        + title(records.get(records.size() - 1));
  }

  private static String state(FlightData record) {
    String waiting =
        record.waitingFor().isEmpty() ? "" : ", waiting for " + Wording.ranks(record.waitingFor());
    return switch (record.state()) {
      case DONE -> "completed it";
      case FAILED -> "failed" + waiting;
      case RUNNING ->
          "running" + waiting + (record.detail().isEmpty() ? "" : "; " + record.detail());
    };
  }

  private static String title(FlightData record) {
    return record.kind()
        + " \""
        + Wording.printable(record.name())
        + "\""
        + (record.occurrence() > 0 ? " #" + record.occurrence() : "")
        + (record.epoch() > 0 ? " after " + Wording.count(record.epoch(), "reset") : "");
  }
}

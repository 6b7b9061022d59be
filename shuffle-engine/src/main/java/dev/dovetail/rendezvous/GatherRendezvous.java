package dev.dovetail.rendezvous;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Entries that a host engine swaps with one all-gather. Each travels behind its rank's number. */
record GatherRendezvous(Function<String, List<String>> allGather) implements Rendezvous {
  private static final Pattern NUMBERED = Pattern.compile("([0-9]{1,9}) (.*)");

  @Override
  public Meeting join(String jobId, int rank, int ranks, Duration timeout) {
    return new Meeting() {
      private Map<Integer, String> entries = Map.of();

      @Override
      public void publish(String entry) throws IOException {
        // A second all-gather would wait for ever for ranks that make only one.
        if (entries.isEmpty()) {
          entries = byRank(allGather.apply(rank + " " + entry), ranks);
        }
      }

      @Override
      public Map<Integer, String> read(Set<Integer> wanted) {
        Map<Integer, String> found = new HashMap<>(entries);
        found.keySet().retainAll(wanted);
        return found;
      }

      @Override
      public boolean mayHoldLeftovers() {
        return false;
      }

      @Override
      public void close() {}
    };
  }

  private static Map<Integer, String> byRank(List<String> gathered, int ranks) throws IOException {
    if (gathered.size() != ranks) {
      throw new IOException(
          "the host's all-gather gave " + gathered.size() + " strings for " + ranks + " ranks");
    }
    Map<Integer, String> entries = new HashMap<>();
    for (String text : gathered) {
      Matcher parts = NUMBERED.matcher(text);
      int rank = parts.matches() ? Integer.parseInt(parts.group(1)) : ranks;
      if (rank >= ranks) {
        throw new IOException("the host's all-gather gave a string that no rank of this job sent");
      }
      if (entries.put(rank, parts.group(2)) != null) {
        throw new IOException("the host's all-gather gave two strings of rank " + rank);
      }
    }
    return entries;
  }

  @Override
  public String toString() {
    return "the host's all-gather";
  }
}

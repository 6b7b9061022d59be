package dev.dovetail.rendezvous;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Entries in a map, for ranks that share a JVM. */
final class MemoryRendezvous implements Rendezvous {
  private record Key(String jobId, int rank) {}

  private final Map<Key, String> entries = new ConcurrentHashMap<>();

  @Override
  public Meeting join(String jobId, int rank, int ranks, Duration timeout) {
    return new Meeting() {
      private String published = "";

      @Override
      public void publish(String entry) {
        published = entry;
        entries.put(new Key(jobId, rank), entry);
      }

      @Override
      public Map<Integer, String> read(Set<Integer> wanted) {
        Map<Integer, String> found = new HashMap<>();
        wanted.forEach(
            peer -> found.computeIfAbsent(peer, unused -> entries.get(new Key(jobId, peer))));
        return found;
      }

      @Override
      public void close() {
        entries.remove(new Key(jobId, rank), published);
      }
    };
  }

  @Override
  public String toString() {
    return "the rendezvous in this JVM";
  }
}

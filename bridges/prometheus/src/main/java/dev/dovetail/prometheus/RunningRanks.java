package dev.dovetail.prometheus;

import dev.dovetail.stats.Labels;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The values of an endpoint's {@link ExportedNames#RANK_RUNNING}. Any thread may use it. */
final class RunningRanks {
  private static final int MAX_REMEMBERED = 1024;

  /** The labels of the engines attached so far, the latest last. */
  private final Set<Map<String, String>> attached = new LinkedHashSet<>();

  synchronized void add(ExportedRank source) {
    Map<String, String> labels = source.allLabels(Labels.none());
    attached.remove(labels);
    attached.add(labels);
    if (attached.size() > MAX_REMEMBERED) {
      attached.remove(attached.iterator().next());
    }
  }

  synchronized boolean isEmpty() {
    return attached.isEmpty();
  }

  /**
   * Returns 1 if a rank runs, else 0, by labels. A final scrape also lists detached ranks, whose
   * last sample would otherwise say that they were running when the endpoint went away.
   */
  synchronized Map<Map<String, String>, Integer> read(ExportedRanks now, boolean isFinal) {
    Map<Map<String, String>, Integer> running = new LinkedHashMap<>();
    if (isFinal) {
      attached.forEach(labels -> running.put(labels, 0));
    }
    for (ExportedRank source : now.all()) {
      if (source.engine() != null) {
        running.put(source.allLabels(Labels.none()), isFinal || source.isClosed() ? 0 : 1);
      }
    }
    return running;
  }
}

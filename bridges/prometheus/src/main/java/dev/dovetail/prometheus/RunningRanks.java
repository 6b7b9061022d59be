package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.stats.Labels;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The values of an endpoint's {@link Family#RANK_RUNNING}. Any thread may use it. */
final class RunningRanks {
  private static final int MAX_REMEMBERED = 1024;

  /** Label texts of the engines attached so far, the latest last. */
  private final Set<String> attached = new LinkedHashSet<>();

  synchronized void add(Source source) {
    attached.remove(labelText(source));
    attached.add(labelText(source));
    if (attached.size() > MAX_REMEMBERED) {
      attached.remove(attached.iterator().next());
    }
  }

  synchronized boolean isEmpty() {
    return attached.isEmpty();
  }

  /**
   * Returns whether each rank runs, by label text. A final scrape also lists detached ranks, whose
   * last sample would otherwise say that they were running when the endpoint went away.
   */
  synchronized Map<String, Boolean> read(Sources now, boolean isFinal) {
    Map<String, Boolean> running = new LinkedHashMap<>();
    if (isFinal) {
      attached.forEach(labels -> running.put(labels, false));
    }
    for (Source source : now.all()) {
      if (source.engine != null) {
        running.put(labelText(source), !isFinal && !source.isOver());
      }
    }
    return running;
  }

  private static String labelText(Source source) {
    return new String(source.labelText(Labels.none()), UTF_8);
  }
}

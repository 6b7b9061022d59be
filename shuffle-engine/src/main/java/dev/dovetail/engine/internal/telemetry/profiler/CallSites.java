package dev.dovetail.engine.internal.telemetry.profiler;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers where each name was first used, for a bounded number of names. Thread-safe. */
final class CallSites {
  static final int MAX_NAMES = 1024;

  /** What is known of a name. Only the progress loop counts its occurrences. */
  static final class Site {
    final String location;
    private int epoch;
    private long occurrences;

    private Site(String location) {
      this.location = location;
    }

    /** Returns 1 for the name's first operation in an epoch, 2 for the second, and so on. */
    long nextOccurrence(int inEpoch) {
      if (epoch != inEpoch) {
        epoch = inEpoch;
        occurrences = 0;
      }
      return ++occurrences;
    }
  }

  private static final Set<String> ARROW_API =
      Set.of(
          "dev.dovetail.arrow.ArrowShuffler",
          "dev.dovetail.arrow.ArrowShuffler$Builder",
          "dev.dovetail.arrow.KeySketch",
          "dev.dovetail.arrow.RangeSampler",
          "dev.dovetail.arrow.ShuffleStatistics");

  private final ConcurrentHashMap<String, Site> sites = new ConcurrentHashMap<>();

  /** On the thread that opens an operation. */
  void record(String name) {
    if (!sites.containsKey(name) && sites.size() < MAX_NAMES) {
      sites.putIfAbsent(name, new Site(caller()));
    }
  }

  /** Returns null if there were too many names. */
  @Nullable Site get(String name) {
    return sites.get(name);
  }

  /** Makes room for the names of a new epoch, in which every count starts again anyway. */
  void startEpoch(int epoch) {
    if (sites.size() >= MAX_NAMES) {
      sites.values().removeIf(site -> site.occurrences > 0 && site.epoch != epoch);
    }
  }

  // A StackWalker would cost the first operation several milliseconds of class loading.
  private static String caller() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (!isLibrary(type)) {
        return new StackTraceElement(
                type, frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
            .toString();
      }
    }
    return "";
  }

  /** Returns whether a class opens operations only on behalf of its caller. */
  private static boolean isLibrary(String type) {
    return type.startsWith("dev.dovetail.engine.")
        || type.startsWith("dev.dovetail.arrow.internal.")
        || ARROW_API.contains(type);
  }
}

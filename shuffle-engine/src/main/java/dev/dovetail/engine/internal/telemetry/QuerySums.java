package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's sums for each name of an operation. The loop writes them; readers may see stale values.
 */
final class QuerySums {
  private static final int MAX_NAMES = 256;
  private static final String OTHERS = "(other operations)";

  /** The calls of one name. */
  static final class Named {
    final OperationAggregate aggregate;
    private final boolean counted;
    private long calls;

    private Named(OperationAggregate aggregate, boolean counted) {
      this.aggregate = aggregate;
      this.counted = counted;
    }

    /** Returns 1 for the first call, and so on; or 0 if there are too many names to count each. */
    long nextOccurrence() {
      return counted ? ++calls : 0;
    }
  }

  final long[] sentBytes;

  /** A query has few names, so they are searched in turn. */
  private final List<Named> names = new ArrayList<>(2);

  QuerySums(int ranks) {
    sentBytes = new long[ranks];
  }

  synchronized Named of(OperationKind kind, String name) {
    Named named = find(kind, name);
    boolean counted = names.size() < MAX_NAMES;
    if (named == null && !counted) {
      named = find(kind, OTHERS);
    }
    if (named == null) {
      named =
          new Named(
              new OperationAggregate(counted ? name : OTHERS, kind.label(), "", sentBytes.length),
              counted);
      names.add(named);
    }
    return named;
  }

  private @Nullable Named find(OperationKind kind, String name) {
    for (Named named : names) {
      if (named.aggregate.name().equals(name) && named.aggregate.kind().equals(kind.label())) {
        return named;
      }
    }
    return null;
  }

  synchronized WindowData freeze(long nanos) {
    return new WindowData(
        0, nanos, names.stream().map(named -> named.aggregate.copy(sentBytes.length)).toList());
  }
}

package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query's sums for each name of an operation. The loop writes them; readers may see stale values.
 */
final class QuerySums {
  private static final int MAX_NAMES = 256;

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

  private record Key(OperationKind kind, String name) {
    // Spelled out because a record's own are linked at first use, which slows the first query.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && kind == key.kind && name.equals(key.name);
    }

    @Override
    public int hashCode() {
      return 31 * name.hashCode() + kind.code();
    }
  }

  final long[] sentBytes;
  private final Map<Key, Named> byName = new LinkedHashMap<>(4);

  QuerySums(int ranks) {
    sentBytes = new long[ranks];
  }

  synchronized Named of(OperationKind kind, String name) {
    Key key = new Key(kind, name);
    Named named = byName.get(key);
    if (named == null) {
      boolean counted = byName.size() < MAX_NAMES;
      named =
          byName.computeIfAbsent(
              counted ? key : new Key(kind, "(other operations)"),
              added ->
                  new Named(
                      new OperationAggregate(added.name, kind.label(), "", sentBytes.length),
                      counted));
    }
    return named;
  }

  synchronized WindowData freeze(long nanos) {
    return new WindowData(
        0,
        nanos,
        byName.values().stream().map(named -> named.aggregate.copy(sentBytes.length)).toList());
  }
}

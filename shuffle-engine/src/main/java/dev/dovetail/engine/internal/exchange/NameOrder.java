package dev.dovetail.engine.internal.exchange;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Matches what ranks open by name. A rank's n-th opening of a name joins the oldest of that name
 * which it is not in yet, so no count need be kept of names that are no longer in use. Not
 * thread-safe.
 */
final class NameOrder<T> {
  private static final class Entry<T> {
    final T value;
    int unjoined;
    @Nullable Entry<T> next;

    Entry(T value, int ranks) {
      this.value = value;
      this.unjoined = ranks;
    }
  }

  /** Those of one name that some rank has yet to join, linked from oldest to newest. */
  private static final class Unjoined<T> {
    /** What each rank joins next; null if it is in all of them. */
    final @Nullable Entry<T>[] nextByRank;

    @Nullable Entry<T> newest;

    @SuppressWarnings("unchecked") // The array never leaves this class.
    Unjoined(int ranks) {
      nextByRank = (@Nullable Entry<T>[]) new Entry<?>[ranks];
    }
  }

  private final int ranks;
  private final Map<String, Unjoined<T>> byName = new LinkedHashMap<>(4);

  NameOrder(int ranks) {
    this.ranks = ranks;
  }

  /** Returns what a rank's next opening of a name joins. */
  T join(int rank, String name, Supplier<T> create) {
    Unjoined<T> unjoined = byName.get(name);
    if (unjoined == null) {
      unjoined = new Unjoined<>(ranks);
      byName.put(name, unjoined);
    }
    Entry<T> entry = unjoined.nextByRank[rank];
    if (entry == null) {
      entry = new Entry<>(create.get(), ranks);
      append(unjoined, entry);
    }
    unjoined.nextByRank[rank] = entry.next;
    if (--entry.unjoined == 0 && entry == unjoined.newest) {
      byName.remove(name);
    }
    return entry.value;
  }

  /** Returns, for each name, the oldest that others have opened and a rank has not. */
  List<T> awaiting(int rank) {
    return byName.values().stream()
        .map(unjoined -> unjoined.nextByRank[rank])
        .filter(Objects::nonNull)
        .map(entry -> entry.value)
        .toList();
  }

  void clear() {
    byName.clear();
  }

  private void append(Unjoined<T> unjoined, Entry<T> entry) {
    if (unjoined.newest != null) {
      unjoined.newest.next = entry;
    }
    unjoined.newest = entry;
    for (int rank = 0; rank < ranks; rank++) {
      if (unjoined.nextByRank[rank] == null) {
        unjoined.nextByRank[rank] = entry;
      }
    }
  }
}

package dev.dovetail.arrow;

/**
 * A column to sort by. Immutable, so any thread may use it.
 *
 * @param nullsFirst whether nulls come before all values, in either direction
 */
public record SortKey(String column, boolean descending, boolean nullsFirst) {
  /** Returns a key that sorts upward, with nulls last. */
  public static SortKey ascending(String column) {
    return new SortKey(column, false, false);
  }

  /** Returns a key that sorts downward, with nulls last. */
  public static SortKey descending(String column) {
    return new SortKey(column, true, false);
  }

  /** Returns this key with nulls first. */
  public SortKey withNullsFirst() {
    return new SortKey(column, descending, true);
  }
}

package dev.dovetail.arrow.internal.column;

import java.util.Arrays;
import java.util.List;

/**
 * Numbers distinct values in the order they come. Values are the same only if their bits are, so
 * that merging dictionaries changes no cell. The set points into the columns it was shown.
 */
public final class ValueSet {
  private Column[] columns = new Column[8];
  private int[] rows = new int[8];
  private int[] hashes = new int[8];
  private int size;

  /** Open addressing, at most half full. A slot holds a value's number plus one. */
  private int[] slots = new int[16];

  public int size() {
    return size;
  }

  /** Returns the number of a value, giving it the next one if it is new. */
  public int add(Column column, int row) {
    int hash = (int) ColumnHash.step(0, ColumnHash.word(column, row));
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      int known = slots[slot] - 1;
      if (hashes[known] == hash && same(columns[known], rows[known], column, row)) {
        return known;
      }
    }
    columns[size] = column;
    rows[size] = row;
    hashes[size] = hash;
    slots[slot] = ++size;
    if (size == rows.length) {
      grow();
    }
    return size - 1;
  }

  /** Returns the values numbered {@code first} and higher, in order. */
  public List<Slice> values(int first) {
    return Slice.runs(columns, rows, first, size);
  }

  /** Points the values numbered {@code first} and higher at a copy of them. */
  public void moved(int first, Column copy) {
    for (int number = first; number < size; number++) {
      columns[number] = copy;
      rows[number] = number - first;
    }
  }

  private void grow() {
    columns = Arrays.copyOf(columns, size * 2);
    rows = Arrays.copyOf(rows, size * 2);
    hashes = Arrays.copyOf(hashes, size * 2);
    slots = new int[size * 4];
    for (int number = 0; number < size; number++) {
      int slot = hashes[number] & (slots.length - 1);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = number + 1;
    }
  }

  private static boolean same(Column a, int i, Column b, int j) {
    if (a.isNull(i) || b.isNull(j)) {
      return a.isNull(i) && b.isNull(j);
    }
    long width = a.width;
    return switch (a.shape.layout()) {
      case NULL -> true;
      case BOOL -> RawMemory.bit(a.values, i) == RawMemory.bit(b.values, j);
      case FIXED -> RawMemory.same(a.values + i * width, b.values + j * width, width);
      case BYTES, VIEW ->
          a.size(i) == b.size(j) && RawMemory.same(a.start(i), b.start(j), a.size(i));
      case LIST, LIST_VIEW, FIXED_LIST -> sameItems(a, i, b, j);
      case STRUCT -> sameMembers(a, i, b, j);
      case DICTIONARY -> same(a.child(), a.index(i), b.child(), b.index(j));
    };
  }

  private static boolean sameItems(Column a, int i, Column b, int j) {
    boolean same = a.size(i) == b.size(j);
    for (int item = 0; same && item < a.size(i); item++) {
      same = same(a.child(), (int) a.start(i) + item, b.child(), (int) b.start(j) + item);
    }
    return same;
  }

  private static boolean sameMembers(Column a, int i, Column b, int j) {
    boolean same = true;
    for (int member = 0; same && member < a.children().size(); member++) {
      same = same(a.children().get(member), i, b.children().get(member), j);
    }
    return same;
  }
}

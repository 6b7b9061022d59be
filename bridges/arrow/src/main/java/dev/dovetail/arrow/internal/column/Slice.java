package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Chosen rows of one column: those named by {@code rows[from]} up to {@code rows[to - 1]}. */
@SuppressWarnings("ArrayRecordComponent") // Slices share one array, and are never compared.
public record Slice(Column column, int[] rows, int from, int to) {

  /** Chooses the rows named, in that order. */
  public static Slice of(Column column, int[] rows) {
    return new Slice(column, rows, 0, rows.length);
  }

  /** Chooses every row. */
  public static Slice all(Column column) {
    return of(column, IntStream.range(0, column.length).toArray());
  }

  /** Groups neighbouring rows of one column: row {@code rows[i]} is of {@code columns[i]}. */
  static List<Slice> runs(Column[] columns, int[] rows, int from, int to) {
    List<Slice> slices = new ArrayList<>();
    for (int start = from, end = from; start < to; start = end) {
      while (end < to && columns[end] == columns[start]) {
        end++;
      }
      slices.add(new Slice(columns[start], rows, start, end));
    }
    return slices;
  }

  static long count(List<Slice> slices) {
    long count = 0;
    for (Slice slice : slices) {
      count += slice.to - slice.from;
    }
    return count;
  }

  /** Returns a part of the rows that the slices choose together. */
  static List<Slice> range(List<Slice> slices, long first, long end) {
    List<Slice> range = new ArrayList<>();
    long skipped = 0;
    for (Slice slice : slices) {
      long from = slice.from + Math.max(0, first - skipped);
      long to = Math.min(slice.to, slice.from + end - skipped);
      if (from < to) {
        range.add(new Slice(slice.column, slice.rows, (int) from, (int) to));
      }
      skipped += slice.to - slice.from;
    }
    return range;
  }

  /** Returns the same rows of a struct's member. */
  Slice member(int index) {
    return new Slice(column.children().get(index), rows, from, to);
  }

  /** Returns the bytes or items in these rows. */
  long size() {
    long size = 0;
    for (int i = from; i < to; i++) {
      size += column.sizeToCopy(rows[i]);
    }
    return size;
  }

  /** Returns the items of these lists. */
  Slice items() {
    int[] items = new int[Math.toIntExact(size())];
    int count = 0;
    for (int i = from; i < to; i++) {
      int first = (int) column.start(rows[i]);
      int size = (int) column.sizeToCopy(rows[i]);
      for (int item = 0; item < size; item++) {
        items[count++] = first + item;
      }
    }
    return of(column.child(), items);
  }
}

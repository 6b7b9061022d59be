package dev.dovetail.profile.internal.trace;

import java.util.Arrays;

/**
 * A table of longs in one growing array, so that adding a row allocates nothing. Not thread-safe.
 */
public final class Rows {
  private static final long[] EMPTY = {};

  private final int width;
  private long[] values = EMPTY;
  private int size;

  public Rows(int width) {
    this.width = width;
  }

  public int width() {
    return width;
  }

  public int size() {
    return size;
  }

  /** Adds a row of zeros, and returns its number. */
  public int add() {
    reserve(1);
    Arrays.fill(values, size * width, (size + 1) * width, 0);
    return size++;
  }

  /** Adds a copy of another table's row, and returns its number. */
  public int add(Rows other, int row) {
    reserve(1);
    System.arraycopy(other.values, row * width, values, size * width, width);
    return size++;
  }

  public void addAll(Rows other) {
    reserve(other.size);
    System.arraycopy(other.values, 0, values, size * width, other.size * width);
    size += other.size;
  }

  public long get(int row, int column) {
    return values[row * width + column];
  }

  public int getInt(int row, int column) {
    return (int) get(row, column);
  }

  public void set(int row, int column, long value) {
    values[row * width + column] = value;
  }

  /** Keeps only the first rows. */
  public void truncate(int rows) {
    size = rows;
  }

  /** Makes room for so many more rows. */
  public void reserve(int rows) {
    if ((size + rows) * width > values.length) {
      values = Arrays.copyOf(values, Math.max((size + rows) * width, values.length * 3 / 2));
    }
  }
}

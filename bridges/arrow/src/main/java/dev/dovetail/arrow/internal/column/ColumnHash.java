package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.getShort;

import dev.dovetail.arrow.internal.column.FieldShape.ValueKind;
import org.apache.arrow.memory.util.Float16;

/**
 * The hash that places rows. It reads values, not their encoding. It is specified in docs/arrow.md
 * and must never change: saved partitions depend on it.
 */
public final class ColumnHash {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long NULL_WORD = 0x6A09E667F3BCC908L;

  private final Column column;

  /** The word of each dictionary entry; empty when hashing row by row is less work. */
  private final long[] entryWords;

  /** Prepares to hash about {@code rows} rows of a column. */
  public ColumnHash(Column column, int rows) {
    this.column = column;
    boolean ahead =
        column.shape.layout() == ArrayLayout.DICTIONARY && column.child().length <= rows;
    entryWords = new long[ahead ? column.child().length : 0];
    for (int entry = 0; entry < entryWords.length; entry++) {
      entryWords[entry] = word(column.child(), entry);
    }
  }

  /** Returns the partition of a row with this hash. */
  public static int partition(long hash, long seed, int partitions) {
    return (int) ((((seed == 0 ? hash : step(seed, hash)) >>> 32) * partitions) >>> 32);
  }

  /** Folds {@code count} rows, beginning at {@code from}, into as many hashes. */
  public void fold(int from, int count, long[] hashes) {
    boolean integers =
        column.shape.layout() == ArrayLayout.FIXED
            && column.shape.valueKind() == ValueKind.SIGNED
            && column.validity == 0;
    long first = column.values + (long) from * column.width;
    if (integers && column.width == Long.BYTES) {
      for (int i = 0; i < count; i++) {
        hashes[i] = step(hashes[i], getLong(first + (long) i * Long.BYTES));
      }
    } else if (integers && column.width == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        hashes[i] = step(hashes[i], getInt(first + (long) i * Integer.BYTES));
      }
    } else if (entryWords.length > 0) {
      for (int i = 0; i < count; i++) {
        int row = from + i;
        hashes[i] = step(hashes[i], column.isNull(row) ? NULL_WORD : entryWords[column.index(row)]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        hashes[i] = step(hashes[i], word(column, from + i));
      }
    }
  }

  static long step(long hash, long word) {
    long x = (hash + 1) * GOLDEN + word;
    x = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
    x = (x ^ (x >>> 27)) * 0x94D049BB133111EBL;
    return x ^ (x >>> 31);
  }

  static long word(Column column, int row) {
    if (column.isNull(row)) {
      return NULL_WORD;
    }
    return switch (column.shape.layout()) {
      case NULL -> NULL_WORD;
      case BOOL -> RawMemory.bit(column.values, row) ? 1 : 0;
      case FIXED -> fixed(column, column.values + (long) row * column.width);
      case BYTES, VIEW -> bytes(column.start(row), column.size(row));
      case LIST, LIST_VIEW, FIXED_LIST -> items(column, (int) column.start(row), column.size(row));
      case STRUCT -> members(column, row);
      case DICTIONARY -> word(column.child(), column.index(row));
    };
  }

  private static long fixed(Column column, long address) {
    int width = column.width;
    return switch (column.shape.valueKind()) {
      case SIGNED ->
          width <= Long.BYTES ? RawMemory.signed(address, width, 0) : wide(address, width / 8);
      case UNSIGNED -> RawMemory.unsigned(address, width, 0);
      case FLOAT -> floating(address, width);
      case MAP, PLAIN -> bytes(address, width);
    };
  }

  /** Drops the words that only repeat the sign, so that decimals of all widths agree. */
  private static long wide(long address, int words) {
    int needed = words;
    while (needed > 1
        && RawMemory.signed(address, 8, needed - 1)
            == RawMemory.signed(address, 8, needed - 2) >> 63) {
      needed--;
    }
    return needed == 1 ? getLong(address) : bytes(address, (long) needed * Long.BYTES);
  }

  static double real(long address, int width) {
    return switch (width) {
      case 8 -> Double.longBitsToDouble(getLong(address));
      case 4 -> Float.intBitsToFloat(getInt(address));
      default -> Float16.toFloat(getShort(address));
    };
  }

  private static long floating(long address, int width) {
    double value = real(address, width);
    // doubleToLongBits gives one pattern for every NaN.
    return value == 0 ? 0 : Double.doubleToLongBits(value);
  }

  private static long bytes(long address, long size) {
    long hash = size;
    long at = 0;
    for (; at + Long.BYTES <= size; at += Long.BYTES) {
      hash = step(hash, getLong(address + at));
    }
    return at == size ? hash : step(hash, RawMemory.tail(address + at, (int) (size - at)));
  }

  private static long items(Column list, int first, long size) {
    boolean anyOrder = list.shape.valueKind() == ValueKind.MAP;
    Column items = list.child();
    long hash = size;
    for (int i = 0; i < size; i++) {
      long word = word(items, first + i);
      hash = anyOrder ? hash + word : step(hash, word);
    }
    return hash;
  }

  private static long members(Column struct, int row) {
    long hash = struct.children().size();
    for (int i = 0; i < struct.children().size(); i++) {
      hash = step(hash, word(struct.children().get(i), row));
    }
    return hash;
  }
}

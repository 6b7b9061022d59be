package dev.dovetail.arrow.internal.column;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Encodes a row's sort keys so that the encodings compare as unsigned bytes in the keys' order. Not
 * thread-safe.
 *
 * <pre>
 * key := 0 (a null that sorts first) | 1 value | 2 (a null that sorts last)
 * </pre>
 *
 * A number is big-endian with its sign flipped. Bytes have 255 after each 0, and end with 0, 0. The
 * value of a descending key has every bit inverted.
 */
public final class KeyOrder {
  /** How one key sorts. */
  public record Direction(boolean descending, boolean nullsFirst) {}

  public static final byte VALUE = 1;

  /** Room for the widest number beyond the limit, and for reading a word from anywhere. */
  private static final int SLACK = 48;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** Holds the latest encoding, and eight zeros after it. */
  public final byte[] bytes;

  private final Column[] columns;
  private final Direction[] directions;
  private final int limit;

  /** Encodings are cut to {@code limit} bytes. */
  public KeyOrder(List<Column> columns, List<Direction> directions, int limit) {
    this.columns = columns.toArray(Column[]::new);
    this.directions = directions.toArray(Direction[]::new);
    this.limit = limit;
    this.bytes = new byte[limit + SLACK];
  }

  /**
   * Names what a key is compared as. Keys of the same name can share boundaries.
   *
   * @throws IllegalArgumentException if its type has no order
   */
  public static String comparedAs(FieldShape key) {
    if (key.layout() == ArrayLayout.DICTIONARY) {
      return comparedAs(key.child());
    }
    ArrowType type = FieldShapes.storage(key.field().getType());
    return switch (type.getTypeID()) {
      case Int ->
          key.valueKind() == FieldShape.ValueKind.UNSIGNED && key.width() == Long.BYTES
              ? "unsigned integers"
              : "integers";
      case FloatingPoint -> "floats";
      case Utf8, LargeUtf8, Utf8View, Binary, LargeBinary, BinaryView, FixedSizeBinary -> "bytes";
      case Null, Bool, Decimal, Date, Time, Duration -> type.toString();
      case Timestamp -> "timestamps in " + ((ArrowType.Timestamp) type).getUnit();
      default ->
          throw FieldShapes.refusal(
              key.path(), "has the type " + type + ", which has no order: sort by its parts");
    };
  }

  /** Returns whether a column's values are each one {@link #word}. */
  public static boolean hasWords(Column column) {
    return column.shape.layout() == ArrayLayout.FIXED
        && column.shape.valueKind() != FieldShape.ValueKind.PLAIN
        && column.width <= Long.BYTES;
  }

  /** Writes the values of some rows as ascending {@link #word}s; those of nulls mean nothing. */
  public static void words(Column column, int from, int rows, long[] words) {
    long first = column.values + (long) from * column.width;
    if (column.shape.valueKind() == FieldShape.ValueKind.SIGNED && column.width == Long.BYTES) {
      for (int i = 0; i < rows; i++) {
        words[i] = getLong(first + (long) i * Long.BYTES);
      }
    } else {
      for (int i = 0; i < rows; i++) {
        words[i] = number(column, first + (long) i * column.width);
      }
    }
  }

  /** Returns eight bytes as a number that compares, with its sign, as they do. */
  public static long word(byte[] encoding, int at) {
    return (long) WORDS.get(encoding, at) ^ Long.MIN_VALUE;
  }

  /** Encodes a row into {@link #bytes}, and returns the length. */
  public int encode(int row) {
    int end = 0;
    for (int key = 0; key < columns.length && end < limit; key++) {
      Column column = columns[key];
      int at = row;
      while (column.shape.layout() == ArrayLayout.DICTIONARY && !column.isNull(at)) {
        at = column.index(at);
        column = column.child();
      }
      if (column.isNull(at)) {
        bytes[end++] = (byte) (directions[key].nullsFirst ? VALUE - 1 : VALUE + 1);
      } else {
        bytes[end] = VALUE;
        end = value(column, at, end + 1, directions[key].descending ? -1 : 0);
      }
    }
    end = Math.min(end, limit);
    WORDS.set(bytes, end, 0L);
    return end;
  }

  private int value(Column column, int row, int at, long flip) {
    long address = column.values + (long) row * column.width;
    if (column.shape.layout() == ArrayLayout.BOOL) {
      bytes[at] = (byte) ((RawMemory.bit(column.values, row) ? 1 : 0) ^ flip);
      return at + 1;
    } else if (column.shape.layout() != ArrayLayout.FIXED) {
      return text(column.start(row), column.size(row), at, flip);
    } else if (column.shape.valueKind() == FieldShape.ValueKind.PLAIN) {
      return text(address, column.width, at, flip);
    } else if (column.width <= Long.BYTES) {
      WORDS.set(bytes, at, number(column, address) ^ Long.MIN_VALUE ^ flip);
      return at + Long.BYTES;
    }
    for (int done = 0; done < column.width; done += Long.BYTES) {
      long word = getLong(address + column.width - Long.BYTES - done);
      WORDS.set(bytes, at + done, word ^ (done == 0 ? Long.MIN_VALUE : 0) ^ flip);
    }
    return at + column.width;
  }

  private int text(long address, long size, int start, long flip) {
    int at = start;
    long done = 0;
    for (; done + Long.BYTES <= size && at < limit; done += Long.BYTES, at += Long.BYTES) {
      long word = getLong(address + done);
      boolean hasZero = ((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0;
      if (hasZero) {
        break;
      }
      WORDS.set(bytes, at, Long.reverseBytes(word) ^ flip);
    }
    for (; done < size && at < limit; done++) {
      byte next = getByte(address + done);
      bytes[at++] = (byte) (next ^ flip);
      if (next == 0) {
        bytes[at++] = (byte) ~flip;
      }
    }
    WORDS.set(bytes, at, flip);
    return at + 2;
  }

  /** Both zeros are equal, and every NaN is above all else. */
  private static long number(Column column, long address) {
    return switch (column.shape.valueKind()) {
      case SIGNED -> RawMemory.signed(address, column.width, 0);
      case UNSIGNED ->
          RawMemory.unsigned(address, column.width, 0)
              ^ (column.width == Long.BYTES ? Long.MIN_VALUE : 0);
      default -> {
        long bits = Double.doubleToLongBits(ColumnHash.real(address, column.width) + 0.0);
        yield bits ^ ((bits >> 63) >>> 1);
      }
    };
  }
}

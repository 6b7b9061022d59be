package dev.dovetail.arrow.internal.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.profile.internal.keys.KeyNames;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** A row's keys as people read them, such as {@code customer=42, region=EU}. */
public final class KeyText {
  private static final long MILLIS_PER_DAY = 86_400_000;

  private KeyText() {}

  public static String of(List<Column> keys, int row) {
    return KeyNames.text(
        keys.stream().map(key -> key.shape.path()).toList(), key -> value(keys.get(key), row));
  }

  private static String value(Column column, int row) {
    if (column.isNull(row)) {
      return "null";
    }
    ArrowType type = FieldShapes.storage(column.shape.field().getType());
    return switch (column.shape.layout()) {
      case NULL -> "null";
      case BOOL -> Boolean.toString(RawMemory.bit(column.values, row));
      case FIXED -> fixed(column, type, column.values + (long) row * column.width);
      case BYTES, VIEW -> {
        byte[] bytes = bytes(column.start(row), column.size(row));
        yield type.getTypeID().name().contains("Utf8")
            ? KeyNames.quoted(new String(bytes, UTF_8))
            : hex(bytes);
      }
      case LIST, LIST_VIEW, FIXED_LIST ->
          LongStream.range(0, Math.min(column.size(row), KeyNames.MAX_TEXT))
              .mapToObj(item -> value(column.child(), (int) (column.start(row) + item)))
              .collect(Collectors.joining(", ", "[", "]"));
      case STRUCT ->
          column.children().stream()
              .map(member -> value(member, row))
              .collect(Collectors.joining(", ", "{", "}"));
      case DICTIONARY -> value(column.child(), column.index(row));
    };
  }

  private static String fixed(Column column, ArrowType type, long address) {
    int width = column.width;
    if (type instanceof ArrowType.Decimal decimal) {
      byte[] littleEndian = bytes(address, width);
      byte[] bigEndian = new byte[width];
      for (int i = 0; i < width; i++) {
        bigEndian[i] = littleEndian[width - 1 - i];
      }
      return new BigDecimal(new BigInteger(bigEndian), decimal.getScale()).toString();
    }
    return switch (column.shape.valueKind()) {
      case SIGNED -> signed(type, RawMemory.signed(address, width, 0));
      case UNSIGNED -> Long.toUnsignedString(RawMemory.unsigned(address, width, 0));
      case FLOAT -> {
        double value = ColumnHash.real(address, width) + 0.0;
        yield width == Long.BYTES ? Double.toString(value) : Float.toString((float) value);
      }
      case MAP, PLAIN -> hex(bytes(address, width));
    };
  }

  private static String signed(ArrowType type, long value) {
    if (type instanceof ArrowType.Date date) {
      return LocalDate.ofEpochDay(
              date.getUnit() == DateUnit.DAY ? value : Math.floorDiv(value, MILLIS_PER_DAY))
          .toString();
    }
    if (type instanceof ArrowType.Timestamp timestamp) {
      ChronoUnit unit =
          switch (timestamp.getUnit()) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
          };
      if (unit != ChronoUnit.SECONDS || Math.abs((double) value) < 1e16) {
        return Instant.EPOCH.plus(value, unit).toString();
      }
    }
    return Long.toString(value);
  }

  private static String hex(byte[] bytes) {
    return "0x" + HexFormat.of().formatHex(bytes);
  }

  /** Returns no more than a text can show. */
  private static byte[] bytes(long address, long size) {
    byte[] bytes = new byte[(int) Math.min(size, 4L * KeyNames.MAX_TEXT + 4)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = MemoryUtil.getByte(address + i);
    }
    return bytes;
  }
}

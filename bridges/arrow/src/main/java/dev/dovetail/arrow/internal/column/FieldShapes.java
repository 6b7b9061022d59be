package dev.dovetail.arrow.internal.column;

import dev.dovetail.arrow.internal.column.FieldShape.ValueKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Turns schemas into shapes, and refuses the types that the kernels do not know. */
public final class FieldShapes {
  private static final int MAX_DEPTH = 64;

  private FieldShapes() {}

  /** Returns a batch's shape: a struct of its columns. The schema is as in an IPC message. */
  public static FieldShape of(Schema schema) {
    Field batch = new Field("", FieldType.notNullable(new ArrowType.Struct()), schema.getFields());
    return of(batch, "", 0);
  }

  /**
   * Returns the schema with a dictionary id of its own for each encoded field, since fields that
   * shared a dictionary need different entries of it after a shuffle. The first keeps the id.
   */
  public static Schema withOwnDictionaries(Schema schema) {
    Set<Long> taken = new HashSet<>();
    of(schema).dictionaries().forEach(shape -> taken.add(shape.encoding().getId()));
    return new Schema(
        renumber(schema.getFields(), taken, new HashSet<>()), schema.getCustomMetadata());
  }

  /** Returns the type that holds an extension type's values, or else the type itself. */
  public static ArrowType storage(ArrowType type) {
    return type instanceof ArrowType.ExtensionType extension ? extension.storageType() : type;
  }

  private static List<Field> renumber(List<Field> fields, Set<Long> taken, Set<Long> seen) {
    List<Field> result = new ArrayList<>();
    for (Field field : fields) {
      DictionaryEncoding encoding = field.getDictionary();
      if (encoding != null && !seen.add(encoding.getId())) {
        long id = taken.size();
        while (!taken.add(id)) {
          id++;
        }
        encoding = new DictionaryEncoding(id, encoding.isOrdered(), encoding.getIndexType());
      }
      var type = new FieldType(field.isNullable(), field.getType(), encoding, field.getMetadata());
      result.add(new Field(field.getName(), type, renumber(field.getChildren(), taken, seen)));
    }
    return result;
  }

  private static FieldShape of(Field field, String path, int depth) {
    if (depth > MAX_DEPTH) {
      throw refusal(path, "is nested more than " + MAX_DEPTH + " deep");
    }
    if (field.getDictionary() != null) {
      ArrowType.Int index = field.getDictionary().getIndexType();
      var values =
          new Field(field.getName(), FieldType.nullable(field.getType()), field.getChildren());
      int width = bytes(path, index.getBitWidth(), 8, 64);
      List<FieldShape> children = List.of(of(values, path, depth + 1));
      return new FieldShape(path, field, ArrayLayout.DICTIONARY, width, valueKind(index), children);
    }
    ArrowType type = storage(field.getType());
    ArrayLayout layout = layout(type, path);
    List<FieldShape> children = new ArrayList<>();
    for (Field child : field.getChildren()) {
      String name = Objects.toString(child.getName(), "");
      children.add(of(child, depth == 0 ? name : path + "." + name, depth + 1));
    }
    int expected =
        switch (layout) {
          case STRUCT -> children.size();
          case LIST, LIST_VIEW, FIXED_LIST -> 1;
          default -> 0;
        };
    int width = width(type, path);
    if (children.size() != expected || width < 0) {
      throw refusal(path, "has the malformed type " + TypeText.of(field));
    }
    return new FieldShape(path, field, layout, width, valueKind(type), List.copyOf(children));
  }

  private static ArrayLayout layout(ArrowType type, String path) {
    return switch (type.getTypeID()) {
      case Null -> ArrayLayout.NULL;
      case Bool -> ArrayLayout.BOOL;
      case Int, FloatingPoint, Decimal, FixedSizeBinary -> ArrayLayout.FIXED;
      case Date, Time, Timestamp, Duration, Interval -> ArrayLayout.FIXED;
      case Utf8, Binary, LargeUtf8, LargeBinary -> ArrayLayout.BYTES;
      case Utf8View, BinaryView -> ArrayLayout.VIEW;
      case List, LargeList, Map -> ArrayLayout.LIST;
      case ListView, LargeListView -> ArrayLayout.LIST_VIEW;
      case FixedSizeList -> ArrayLayout.FIXED_LIST;
      case Struct -> ArrayLayout.STRUCT;
      case Union -> throw unsupported(path, "union", "store it as a struct");
      case RunEndEncoded -> throw unsupported(path, "run-end encoded", "decode it first");
      default -> throw unsupported(path, type.toString(), "cast it to another type");
    };
  }

  private static int width(ArrowType type, String path) {
    return switch (type.getTypeID()) {
      case Null, Bool, Struct -> 0;
      case Utf8View, BinaryView -> Column.VIEW_BYTES;
      case Int -> bytes(path, ((ArrowType.Int) type).getBitWidth(), 8, 64);
      case Time -> bytes(path, ((ArrowType.Time) type).getBitWidth(), 32, 64);
      case Decimal -> bytes(path, ((ArrowType.Decimal) type).getBitWidth(), 32, 256);
      case FixedSizeBinary -> ((ArrowType.FixedSizeBinary) type).getByteWidth();
      case FixedSizeList -> ((ArrowType.FixedSizeList) type).getListSize();
      // The values or offsets follow the validity bitmap.
      default -> TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth() / 8;
    };
  }

  private static ValueKind valueKind(ArrowType type) {
    return switch (type.getTypeID()) {
      case Int -> ((ArrowType.Int) type).getIsSigned() ? ValueKind.SIGNED : ValueKind.UNSIGNED;
      case Decimal, Date, Time, Timestamp, Duration -> ValueKind.SIGNED;
      case FloatingPoint -> ValueKind.FLOAT;
      case Map -> ValueKind.MAP;
      default -> ValueKind.PLAIN;
    };
  }

  private static int bytes(String path, int bits, int least, int most) {
    if (bits < least || bits > most || Integer.bitCount(bits) != 1) {
      throw refusal(path, "has a malformed type, " + bits + " bits wide");
    }
    return bits / Byte.SIZE;
  }

  private static IllegalArgumentException unsupported(String path, String type, String advice) {
    return refusal(path, "has the type " + type + ", which cannot be shuffled: " + advice);
  }

  static IllegalArgumentException refusal(String path, String problem) {
    return new IllegalArgumentException("column \"" + path + "\" " + problem);
  }
}

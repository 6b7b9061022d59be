package dev.dovetail.arrow.internal.column;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Formats a field's type. Two fields with the same text hold their values in the same way; so
 * nullability, metadata, dictionary ids and the names that writers invent for a list's items and a
 * map's entries are left out.
 */
public final class TypeText {
  private TypeText() {}

  /** Returns the text, such as {@code Struct<a: List<Utf8>>}. */
  public static String of(Field field) {
    return of(field, true);
  }

  private static String of(Field field, boolean mayNameChildren) {
    ArrowType type = FieldShapes.storage(field.getType());
    boolean named = mayNameChildren && type instanceof ArrowType.Struct;
    String text = type.toString();
    if (!field.getChildren().isEmpty()) {
      text +=
          field.getChildren().stream()
              .map(
                  child ->
                      (named ? Objects.toString(child.getName(), "") + ": " : "")
                          + of(child, !(type instanceof ArrowType.Map)))
              .collect(joining(", ", "<", ">"));
    }
    DictionaryEncoding encoding = field.getDictionary();
    if (encoding == null) {
      return text;
    }
    String kind = encoding.isOrdered() ? "OrderedDictionary<" : "Dictionary<";
    return kind + encoding.getIndexType() + ", " + text + ">";
  }
}

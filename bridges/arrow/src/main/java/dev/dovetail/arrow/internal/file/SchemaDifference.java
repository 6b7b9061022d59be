package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.TypeText;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType;

/** Says how the columns of an input differ from those of the first. Metadata may differ. */
final class SchemaDifference {
  private SchemaDifference() {}

  static Optional<String> between(FieldShape first, FieldShape other) {
    List<String> expected = first.children().stream().map(FieldShape::path).toList();
    List<String> found = other.children().stream().map(FieldShape::path).toList();
    if (!found.equals(expected)) {
      return Optional.of(names(expected, found));
    }
    for (int i = 0; i < expected.size(); i++) {
      String type = TypeText.of(other.children().get(i).field());
      String expectedType = TypeText.of(first.children().get(i).field());
      if (!type.equals(expectedType)) {
        return difference(other.children().get(i), type, expectedType);
      }
    }
    List<FieldShape> expectedArrays = first.flattened();
    List<FieldShape> arrays = other.flattened();
    for (int i = 0; i < arrays.size(); i++) {
      if (!traits(arrays.get(i)).equals(traits(expectedArrays.get(i)))) {
        return difference(arrays.get(i), traits(arrays.get(i)), traits(expectedArrays.get(i)));
      }
    }
    return Optional.empty();
  }

  private static String names(List<String> expected, List<String> found) {
    List<String> missing = expected.stream().filter(name -> !found.contains(name)).toList();
    List<String> extra = found.stream().filter(name -> !expected.contains(name)).toList();
    if (missing.isEmpty() && extra.isEmpty()) {
      return "its columns are " + found + ", not " + expected;
    }
    return "it "
        + (missing.isEmpty() ? "" : "lacks " + missing)
        + (missing.isEmpty() || extra.isEmpty() ? "" : " and ")
        + (extra.isEmpty() ? "" : "adds " + extra);
  }

  private static String traits(FieldShape shape) {
    String extension = shape.field().getMetadata().get(ExtensionType.EXTENSION_METADATA_KEY_NAME);
    return (shape.field().isNullable() ? "nullable" : "non-nullable")
        + (extension == null ? "" : " " + extension);
  }

  private static Optional<String> difference(FieldShape shape, String found, String expected) {
    return Optional.of("its column \"" + shape.path() + "\" is " + found + ", not " + expected);
  }
}

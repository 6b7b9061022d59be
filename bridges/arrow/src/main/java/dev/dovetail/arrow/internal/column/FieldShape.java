package dev.dovetail.arrow.internal.column;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * What the kernels need to know of a field. {@link FieldShapes} makes them.
 *
 * @param path the field's name after its parents', for messages
 * @param field as in an IPC schema: a dictionary-encoded field has the type of its values
 * @param width what {@link ArrayLayout} says
 * @param children for a dictionary, its values
 */
public record FieldShape(
    String path,
    Field field,
    ArrayLayout layout,
    int width,
    ValueKind valueKind,
    List<FieldShape> children) {

  /** What the hash must know beyond the layout. */
  public enum ValueKind {
    SIGNED,
    UNSIGNED,
    FLOAT,
    MAP,
    PLAIN
  }

  /** Returns the only child of a list, or the values of a dictionary. */
  public FieldShape child() {
    return children.get(0);
  }

  /** Returns the encoding of a dictionary. */
  public DictionaryEncoding encoding() {
    return Objects.requireNonNull(field.getDictionary());
  }

  /** Returns how many entries the indices of a dictionary can tell apart. */
  public int maxEntries() {
    int bits = Byte.SIZE * width - (valueKind == ValueKind.SIGNED ? 1 : 0);
    return bits >= 31 ? Integer.MAX_VALUE : 1 << bits;
  }

  /** Returns this shape and all below it, parents first. */
  public List<FieldShape> flattened() {
    List<FieldShape> all = new ArrayList<>(List.of(this));
    children.forEach(child -> all.addAll(child.flattened()));
    return all;
  }

  /** Returns the dictionaries at any depth, parents first. */
  public List<FieldShape> dictionaries() {
    return flattened().stream().filter(shape -> shape.layout == ArrayLayout.DICTIONARY).toList();
  }
}

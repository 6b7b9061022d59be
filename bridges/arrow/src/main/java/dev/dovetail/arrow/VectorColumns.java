package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.FieldShapes;
import dev.dovetail.arrow.internal.column.JvmFlag;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.Region;
import dev.dovetail.arrow.internal.exchange.KeyPositions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/** Wraps a caller's vectors as columns, without copying them. */
final class VectorColumns {
  private VectorColumns() {}

  /** Gives each dictionary-encoded field the type of its values, as an IPC schema does. */
  static Schema withValueTypes(Schema schema, DictionaryProvider dictionaries) {
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.getFields()) {
      try {
        fields.add(DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "column \"%s\" is dictionary-encoded: give its dictionary to Builder.dictionaries, or beside the batch"
                .formatted(field.getName()),
            e);
      }
    }
    return new Schema(fields, schema.getCustomMetadata());
  }

  static Column of(FieldShape shape, VectorSchemaRoot root, DictionaryProvider dictionaries) {
    List<FieldVector> vectors = root.getFieldVectors();
    List<String> names = vectors.stream().map(vector -> vector.getField().getName()).toList();
    List<String> expected = shape.field().getChildren().stream().map(Field::getName).toList();
    if (!names.equals(expected)) {
      throw new IllegalArgumentException(
          "the batch has the columns " + names + ", but the shuffle has " + expected);
    }
    return Column.batch(shape, root.getRowCount(), children(shape, vectors, dictionaries));
  }

  /** Returns some columns of a batch, as a batch of their own. */
  static Column keys(VectorSchemaRoot root, DictionaryProvider dictionaries, List<String> names) {
    JvmFlag.require();
    List<FieldVector> vectors =
        KeyPositions.exact(root.getSchema(), names).stream().map(root::getVector).toList();
    FieldShape shape =
        FieldShapes.of(
            withValueTypes(
                new Schema(vectors.stream().map(FieldVector::getField).toList()), dictionaries));
    return Column.batch(shape, root.getRowCount(), children(shape, vectors, dictionaries));
  }

  /** Returns the runs of a batch that has only key columns. */
  static KeyRun runs(Column keys) {
    return new KeyRun(
        keys, IntStream.range(0, keys.children().size()).boxed().toList(), 0, keys.length());
  }

  private static Column of(FieldShape shape, FieldVector vector, DictionaryProvider dictionaries) {
    boolean encoded = shape.layout() == ArrayLayout.DICTIONARY;
    ArrowType type = FieldShapes.storage(vector.getField().getType());
    ArrowType expected =
        encoded ? shape.encoding().getIndexType() : FieldShapes.storage(shape.field().getType());
    if (!type.equals(expected)) {
      throw mismatch(shape, "has the type " + type + ", but the shuffle has " + expected);
    }
    List<Region> buffers = new ArrayList<>();
    for (ArrowBuf buffer : vector.getFieldBuffers()) {
      if (buffer.refCnt() == 0) {
        throw mismatch(shape, "lies in memory that was released");
      }
      buffers.add(new Region(buffer.memoryAddress(), buffer.capacity()));
    }
    boolean hasBitmap = !buffers.isEmpty() && buffers.get(0).size() > 0;
    List<FieldVector> children =
        encoded ? List.of(entries(shape, vector, dictionaries)) : vector.getChildrenFromFields();
    return Column.of(
        shape, vector.getValueCount(), hasBitmap, buffers, children(shape, children, dictionaries));
  }

  private static FieldVector entries(
      FieldShape shape, FieldVector indices, DictionaryProvider all) {
    DictionaryEncoding encoding = indices.getField().getDictionary();
    if (encoding == null) {
      throw mismatch(shape, "is plain, but the shuffle has it dictionary-encoded");
    }
    Dictionary dictionary = all.lookup(encoding.getId());
    if (dictionary == null) {
      throw mismatch(shape, "needs dictionary " + encoding.getId() + ", which was not given");
    }
    return dictionary.getVector();
  }

  private static List<Column> children(
      FieldShape parent, List<FieldVector> vectors, DictionaryProvider dictionaries) {
    if (vectors.size() != parent.children().size()) {
      throw mismatch(
          parent,
          "has " + vectors.size() + " children, but the shuffle has " + parent.children().size());
    }
    List<Column> columns = new ArrayList<>(vectors.size());
    for (int i = 0; i < vectors.size(); i++) {
      FieldShape shape = parent.children().get(i);
      Field field = vectors.get(i).getField();
      if (parent.layout() != ArrayLayout.DICTIONARY
          && shape.layout() != ArrayLayout.DICTIONARY
          && field.getDictionary() != null) {
        throw mismatch(shape, "is dictionary-encoded, but the shuffle has it plain");
      }
      if (parent.layout() == ArrayLayout.STRUCT
          && !Objects.equals(field.getName(), shape.field().getName())) {
        throw mismatch(shape, "is named \"" + field.getName() + "\"");
      }
      columns.add(of(shape, vectors.get(i), dictionaries));
    }
    return columns;
  }

  private static IllegalArgumentException mismatch(FieldShape shape, String problem) {
    return new IllegalArgumentException("column \"" + shape.path() + "\" of the batch " + problem);
  }
}

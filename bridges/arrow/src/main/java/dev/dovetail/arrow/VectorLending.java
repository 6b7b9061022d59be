package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.engine.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Wraps a received chunk in Arrow vectors for the duration of a callback. */
final class VectorLending {
  private final Schema schema;
  private final BufferAllocator allocator;

  VectorLending(FieldShape shape, Map<String, String> metadata, BufferAllocator allocator) {
    this.schema = new Schema(vectorField(shape).getChildren(), metadata);
    this.allocator = allocator;
  }

  void lend(Column rows, Chunk chunk, Consumer<ArrowBatch> consumer) {
    int partition = chunk.partition();
    int source = chunk.source();
    try (BatchVectors batch = new BatchVectors(new ChunkReferences(chunk.keep(), allocator))) {
      List<FieldVector> vectors = new ArrayList<>();
      for (int i = 0; i < rows.children().size(); i++) {
        vectors.add(batch.vector(schema.getFields().get(i), rows.children().get(i)));
      }
      var root = new VectorSchemaRoot(schema, vectors, rows.length());
      consumer.accept(new ArrowBatch(partition, source, root, batch.dictionaries));
    }
  }

  /** Returns a field as vectors have it: a dictionary-encoded one has the type of its indices. */
  private static Field vectorField(FieldShape shape) {
    Field field = shape.field();
    if (shape.layout() == ArrayLayout.DICTIONARY) {
      var encoding = shape.encoding();
      var type =
          new FieldType(field.isNullable(), encoding.getIndexType(), encoding, field.getMetadata());
      return new Field(field.getName(), type, List.of());
    }
    List<Field> children = shape.children().stream().map(VectorLending::vectorField).toList();
    return new Field(field.getName(), field.getFieldType(), children);
  }

  private final class BatchVectors implements AutoCloseable {
    final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
    private final List<FieldVector> created = new ArrayList<>();
    private final ChunkReferences references;

    BatchVectors(ChunkReferences references) {
      this.references = references;
    }

    FieldVector vector(Field field, Column column) {
      FieldVector vector = field.createVector(allocator);
      created.add(vector);
      load(vector, column);
      return vector;
    }

    private void load(FieldVector vector, Column column) {
      vector.loadFieldBuffers(
          new ArrowFieldNode(column.length(), column.nulls()),
          column.buffers().stream().map(region -> region.arrowBuf(references)).toList());
      FieldShape shape = column.shape();
      if (shape.layout() == ArrayLayout.DICTIONARY) {
        FieldVector entries = vector(vectorField(shape.child()), column.child());
        dictionaries.put(new Dictionary(entries, shape.encoding()));
        return;
      }
      List<FieldVector> children = vector.getChildrenFromFields();
      if (children.size() != column.children().size()) {
        throw new IllegalArgumentException(
            "column \"%s\" repeats a member's name: Arrow needs -Darrow.struct.conflict.policy=CONFLICT_APPEND for that"
                .formatted(shape.path()));
      }
      for (int i = 0; i < children.size(); i++) {
        load(children.get(i), column.children().get(i));
      }
    }

    @Override
    public void close() {
      try {
        created.forEach(FieldVector::close);
      } finally {
        references.release();
      }
    }
  }
}

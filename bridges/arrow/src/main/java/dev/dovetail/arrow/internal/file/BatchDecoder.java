package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Region;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;

/** Assigns one message's flat lists of arrays and buffers to the fields of a schema. */
final class BatchDecoder {
  /** Before Arrow 0.15, most writers listed this many empty buffers for an array of nulls. */
  private static final int NULL_PLACEHOLDERS = 2;

  private final RecordBatch header;
  private final List<FieldShape> shapes;
  private final boolean nullsHavePlaceholders;
  private final BatchBody body;
  private final Function<FieldShape, Column> dictionaries;
  private int nodes;
  private int buffers;
  private int views;

  BatchDecoder(
      RecordBatch header,
      List<FieldShape> shapes,
      BatchBody body,
      Function<FieldShape, Column> dictionaries) {
    this.header = header;
    this.shapes = shapes;
    this.nullsHavePlaceholders =
        header.variadicBufferCountsLength() == 0
            && header.buffersLength() == buffersWithPlaceholders(shapes);
    this.body = body;
    this.dictionaries = dictionaries;
  }

  List<Column> columns() throws IOException {
    List<Column> columns = arrays(shapes);
    require(nodes == header.nodesLength() && buffers == header.buffersLength());
    for (Column column : columns) {
      if (column.length() != header.length()) {
        throw new IllegalArgumentException(
            "column \"%s\" has %d rows, not %d"
                .formatted(column.shape().path(), column.length(), header.length()));
      }
    }
    return columns;
  }

  private static int buffersWithPlaceholders(List<FieldShape> fields) {
    int count = 0;
    for (FieldShape shape : fields) {
      count += shape.layout() == ArrayLayout.NULL ? NULL_PLACEHOLDERS : shape.layout().buffers();
      count +=
          shape.layout() == ArrayLayout.DICTIONARY ? 0 : buffersWithPlaceholders(shape.children());
    }
    return count;
  }

  private List<Column> arrays(List<FieldShape> fields) throws IOException {
    List<Column> columns = new ArrayList<>(fields.size());
    for (FieldShape shape : fields) {
      columns.add(array(shape));
    }
    return columns;
  }

  private Column array(FieldShape shape) throws IOException {
    require(nodes < header.nodesLength());
    FieldNode node = header.nodes(nodes++);
    if (shape.layout() == ArrayLayout.NULL && nullsHavePlaceholders) {
      buffers += NULL_PLACEHOLDERS;
    }
    long count = shape.layout().buffers();
    if (shape.layout() == ArrayLayout.VIEW) {
      require(views < header.variadicBufferCountsLength());
      count += header.variadicBufferCounts(views++);
    }
    List<Region> regions = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      require(buffers < header.buffersLength());
      Buffer buffer = header.buffers(buffers++);
      regions.add(body.buffer(buffer.offset(), buffer.length()));
    }
    List<Column> children =
        shape.layout() == ArrayLayout.DICTIONARY
            ? List.of(dictionaries.apply(shape))
            : arrays(shape.children());
    // A negative count means that the writer did not count.
    boolean mayHaveNulls =
        node.nullCount() > 0
            || (node.nullCount() < 0 && !regions.isEmpty() && regions.get(0).size() > 0);
    return Column.of(shape, node.length(), mayHaveNulls, regions, children);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException("its arrays and buffers do not match the schema");
    }
  }
}

package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.ValueSet;
import java.io.IOException;
import java.util.Arrays;

/** The distinct entries of many dictionaries of one column, copied into an arena. */
final class MergedDictionary {
  private final FieldShape shape;
  private final Arena arena;
  private final ValueSet values = new ValueSet();

  MergedDictionary(FieldShape shape, Arena arena) {
    this.shape = shape;
    this.arena = arena;
  }

  /** Takes in a dictionary, and returns the index that each of its entries has here. */
  int[] add(Column entries) throws IOException {
    int known = values.size();
    int[] indices = new int[entries.length()];
    Arrays.setAll(indices, row -> values.add(entries, row));
    if (values.size() > shape.maxEntries()) {
      throw new ArrowInputException(
          "column \"%s\" needs more than %d dictionary entries in one file, which is all that its indices of type %s can count: save it with wider indices%s"
              .formatted(
                  shape.path(),
                  shape.maxEntries(),
                  shape.encoding().getIndexType(),
                  shape.encoding().isOrdered() ? "" : ", or ask for more partitions"),
          null);
    }
    if (values.size() > known) {
      values.moved(known, arena.copy(shape.child(), values.values(known)));
    }
    return indices;
  }

  /** Returns all entries as one new column. */
  Column entries() throws IOException {
    return arena.copy(shape.child(), values.values(0));
  }
}

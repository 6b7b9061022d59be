package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.FieldShape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What the metadata of one file or stream says.
 *
 * @param dictionaries the shape of each dictionary's entries, by id
 * @param blocks in the order to read them: a dictionary comes before whatever uses it
 */
record IpcInput(
    Path path,
    Schema schema,
    FieldShape shape,
    Map<Long, FieldShape> dictionaries,
    List<IpcBlock> blocks) {}

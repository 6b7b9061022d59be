package dev.dovetail.table.internal.transfer;

import dev.dovetail.table.internal.output.PartFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows of the chunks that {@link RowPacker} made, and writes them if there are files.
 */
final class RowUnpacker {
  private final @Nullable PartFiles files;

  /**
   * Where the next piece of each sender's long row goes. The first piece reserves the whole row's
   * range of the file, so other rows go behind it and no piece waits in memory.
   */
  private final Map<Integer, Long> positionBySource = new HashMap<>();

  private long rows;

  RowUnpacker(@Nullable PartFiles files) {
    this.files = files;
  }

  /** Takes a chunk; those of one source must come in the order they were sent. */
  void unpack(int source, ByteBuffer payload) throws IOException {
    ByteBuffer chunk = payload.slice().order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < chunk.limit(); ) {
      int partition = chunk.getInt(at);
      int stated = chunk.getInt(at + Integer.BYTES);
      int start = at + RowPacker.PIECE_HEADER_BYTES;
      boolean endsRow = stated > 0;
      int length = endsRow ? stated : chunk.limit() - start;
      if (files != null) {
        Long begun = at == 0 ? positionBySource.remove(source) : null;
        if (begun == null && endsRow) {
          files.append(partition, chunk, start, length);
        } else {
          long position = begun == null ? files.reserve(partition, -stated) : begun;
          files.fill(partition, position, chunk, start, length);
          if (!endsRow) {
            positionBySource.put(source, position + length);
          }
        }
      }
      rows += endsRow ? 1 : 0;
      at = start + length;
    }
  }

  long rows() {
    return rows;
  }
}

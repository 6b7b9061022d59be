package dev.dovetail.arrow.internal.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.dovetail.arrow.internal.column.ArrayLayout;
import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes one partition in the Arrow file format.
 *
 * <p>The format allows one dictionary a column, which is known only after the last batch, and
 * readers that go through a file as a stream need it before the first. So batches that have
 * dictionaries wait in a temporary file.
 */
final class PartWriter implements Closeable {
  private final Path path;
  private final Schema schema;
  private final FieldShape shape;
  private final List<FieldShape> encoded;
  private final Map<Long, Column> ordered;
  private final Arena arena;
  private final FileChannel file;
  private final Map<Long, MergedDictionary> dictionaries = new HashMap<>();
  private final List<ArrowBlock> batches = new ArrayList<>();
  private @Nullable FileChannel temporaryFile;

  /**
   * Creates the file.
   *
   * @param ordered the entries of the ordered dictionaries, by id
   */
  PartWriter(
      Path path, Schema schema, FieldShape shape, Map<Long, Column> ordered, ShuffleMemory memory)
      throws IOException {
    this.path = path;
    this.schema = schema;
    this.shape = shape;
    this.encoded = shape.dictionaries();
    this.ordered = ordered;
    this.arena = new Arena(memory);
    this.file = FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING);
  }

  /** Writes the schema. */
  void start() throws IOException {
    WriteChannel out = new WriteChannel(file);
    out.write(IpcScanner.FILE_MAGIC.getBytes(US_ASCII));
    out.align();
    MessageSerializer.serialize(out, schema);
    if (!encoded.isEmpty()) {
      Path temporary = path.resolveSibling("." + path.getFileName() + ".batches");
      temporaryFile =
          FileChannel.open(temporary, CREATE, READ, WRITE, TRUNCATE_EXISTING, DELETE_ON_CLOSE);
    }
    for (FieldShape column : encoded) {
      MergedDictionary dictionary = new MergedDictionary(column, arena);
      dictionaries.put(column.encoding().getId(), dictionary);
      Column entries = ordered.get(column.encoding().getId());
      if (entries != null) {
        dictionary.add(entries);
      }
    }
  }

  /** Writes a packed batch, whose indices it changes in place. */
  void write(Column batch) throws IOException {
    if (temporaryFile != null) {
      translate(batch);
    }
    batches.add(MessageWriter.writeBatch(batch, temporaryFile == null ? file : temporaryFile));
  }

  /** Writes the dictionaries and the footer. */
  void finish() throws IOException {
    if (batches.isEmpty() && !ordered.isEmpty()) {
      // Readers show a dictionary only with a batch.
      write(arena.copy(shape, List.of()));
    }
    List<ArrowBlock> dictionaryBlocks = writeDictionaries();
    if (temporaryFile != null) {
      long start = file.position();
      for (long moved = 0, size = temporaryFile.size(); moved < size; ) {
        moved += temporaryFile.transferTo(moved, size - moved, file);
      }
      batches.replaceAll(
          b -> new ArrowBlock(start + b.getOffset(), b.getMetadataLength(), b.getBodyLength()));
    }
    WriteChannel out = new WriteChannel(file);
    out.writeIntLittleEndian(IpcSource.CONTINUATION);
    out.writeIntLittleEndian(0);
    long footerBytes = out.write(new ArrowFooter(schema, dictionaryBlocks, batches), false);
    out.writeIntLittleEndian(Math.toIntExact(footerBytes));
    out.write(IpcScanner.FILE_MAGIC.getBytes(US_ASCII));
  }

  @Override
  public void close() throws IOException {
    try (file;
        arena) {
      if (temporaryFile != null) {
        temporaryFile.close();
      }
    }
  }

  /** An outer dictionary adds entries to those within it, yet must be written after them. */
  private List<ArrowBlock> writeDictionaries() throws IOException {
    List<Map.Entry<Long, Column>> complete = new ArrayList<>();
    for (FieldShape column : encoded) {
      Column entries = dictionary(column).entries();
      translate(entries);
      complete.add(Map.entry(column.encoding().getId(), entries));
    }
    Collections.reverse(complete);
    List<ArrowBlock> blocks = new ArrayList<>();
    for (var dictionary : complete) {
      blocks.add(MessageWriter.writeDictionary(dictionary.getKey(), dictionary.getValue(), file));
    }
    return blocks;
  }

  private void translate(Column column) throws IOException {
    if (column.shape().layout() == ArrayLayout.DICTIONARY) {
      column.translateIndices(dictionary(column.shape()).add(column.child()));
    } else {
      for (Column child : column.children()) {
        translate(child);
      }
    }
  }

  private MergedDictionary dictionary(FieldShape column) {
    return Objects.requireNonNull(dictionaries.get(column.encoding().getId()));
  }
}

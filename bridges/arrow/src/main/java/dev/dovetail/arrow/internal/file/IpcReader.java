package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;

/** Reads chosen blocks of one input, and keeps the dictionaries that are in force. */
final class IpcReader implements Closeable {
  private record Dictionary(Column entries, Arena arena) {}

  private final IpcInput input;
  private final ShuffleMemory memory;
  private final Consumer<Arena> retire;
  private final IpcSource source;
  private final Map<Long, Dictionary> dictionaries = new HashMap<>();

  /**
   * Opens the input.
   *
   * @param retire takes over the memory of a dictionary that is no longer in force, and closes it
   *     once the batches read so far are done with
   */
  IpcReader(IpcInput input, ShuffleMemory memory, Consumer<Arena> retire) throws IOException {
    this.input = input;
    this.memory = memory;
    this.retire = retire;
    this.source = new IpcSource(input.path());
  }

  Column readBatch(IpcBlock block, Arena arena) throws IOException {
    return Column.batch(input.shape(), block.rows(), read(block, input.shape().children(), arena));
  }

  /** Defines, replaces or extends a dictionary, and returns all its entries. */
  Column readDictionary(IpcBlock block) throws IOException {
    long id = block.dictionary().orElseThrow();
    FieldShape shape = Objects.requireNonNull(input.dictionaries().get(id));
    Dictionary before = dictionaries.get(id);
    Arena arena = new Arena(memory);
    Column entries;
    try (Arena scratch = new Arena(memory)) {
      if (block.delta() && before != null) {
        Column added = read(block, List.of(shape), scratch).get(0);
        entries = arena.copy(shape, List.of(Slice.all(before.entries()), Slice.all(added)));
      } else if (!shape.dictionaries().isEmpty()) {
        // The copy has inner dictionaries of its own, so it outlives their replacement.
        entries =
            arena.copy(shape, List.of(Slice.all(read(block, List.of(shape), scratch).get(0))));
      } else {
        entries = read(block, List.of(shape), arena).get(0);
      }
    } catch (IOException | RuntimeException | Error e) {
      arena.close();
      throw e;
    }
    dictionaries.put(id, new Dictionary(entries, arena));
    if (before != null) {
      retire.accept(before.arena());
    }
    return entries;
  }

  @Override
  public void close() throws IOException {
    dictionaries.values().forEach(dictionary -> retire.accept(dictionary.arena()));
    dictionaries.clear();
    source.close();
  }

  private List<Column> read(IpcBlock block, List<FieldShape> shapes, Arena arena)
      throws IOException {
    try {
      IpcSource.Frame frame = source.frame(block.offset());
      Message message = Objects.requireNonNull(frame.message());
      RecordBatch header =
          block.isBatch()
              ? (RecordBatch) message.header(new RecordBatch())
              : ((DictionaryBatch) message.header(new DictionaryBatch())).data();
      BatchBody body = new BatchBody(source, frame, block.codec(), arena);
      return new BatchDecoder(header, shapes, body, this::entries).columns();
    } catch (Arena.TooLargeException e) {
      throw ArrowInputException.refused(input.path(), e);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw ArrowInputException.damaged(input.path(), block.describe(), e);
    }
  }

  /** A column of nulls may come before its dictionary. */
  private Column entries(FieldShape encoded) {
    Dictionary dictionary = dictionaries.get(encoded.encoding().getId());
    return dictionary == null ? Column.empty(encoded.child()) : dictionary.entries();
  }
}

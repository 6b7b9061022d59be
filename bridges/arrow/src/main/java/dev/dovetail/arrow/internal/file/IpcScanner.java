package dev.dovetail.arrow.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.FieldShapes;
import dev.dovetail.arrow.internal.column.TypeText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads the schema of a file or stream, and finds its batches without reading their bodies. */
final class IpcScanner {
  static final String FILE_MAGIC = "ARROW1";

  private final Path path;
  private final IpcSource source;
  private final List<IpcBlock> blocks = new ArrayList<>();
  private String part = "its schema";

  private IpcScanner(Path path, IpcSource source) {
    this.path = path;
    this.source = source;
  }

  static IpcInput scan(Path path) throws IOException {
    try (IpcSource source = new IpcSource(path)) {
      IpcScanner scanner = new IpcScanner(path, source);
      try {
        return scanner.describe(scanner.scanByFirstBytes());
      } catch (RuntimeException e) {
        throw ArrowInputException.damaged(path, scanner.part, e);
      }
    }
  }

  private Schema scanByFirstBytes() throws IOException {
    if (source.size() == 0) {
      throw ArrowInputException.of(path, "is empty: it has not even a schema");
    }
    String head = text(0, (int) Math.min(8, source.size()));
    if (head.startsWith(FILE_MAGIC + "\0") || head.equals(FILE_MAGIC)) {
      return scanFile();
    }
    if (head.equals("FEA1\0\0\0\0")) {
      throw ArrowInputException.of(
          path, "is in Feather version 1: save it again as version 2, the Arrow file format");
    }
    int first = head.length() < Integer.BYTES ? 0 : source.metadata(0, Integer.BYTES).getInt();
    // A stream from before Arrow 0.15 begins with just a length.
    if (first == IpcSource.CONTINUATION || (first > 0 && first % 4 == 0 && first < source.size())) {
      return scanStream();
    }
    throw ArrowInputException.of(path, "is not an Arrow IPC file or stream");
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer is a whole array.
  private String text(long offset, int length) throws IOException {
    return new String(source.metadata(offset, length).array(), ISO_8859_1);
  }

  private Schema scanFile() throws IOException {
    int magicBytes = FILE_MAGIC.length();
    long tail = source.size() - magicBytes - Integer.BYTES;
    if (tail < magicBytes || !text(tail + Integer.BYTES, magicBytes).equals(FILE_MAGIC)) {
      throw ArrowInputException.of(
          path, "is truncated: it lacks the footer that ends an Arrow file");
    }
    part = "its footer";
    int length = source.metadata(tail, Integer.BYTES).getInt();
    Footer footer = Footer.getRootAsFooter(source.metadata(tail - length, length));
    Schema schema = schema(footer.schema());
    Set<Long> offsets = new HashSet<>();
    Set<OptionalLong> defined = new HashSet<>();
    int dictionaries = footer.dictionariesLength();
    for (int i = 0; i < dictionaries + footer.recordBatchesLength(); i++) {
      var listed =
          i < dictionaries ? footer.dictionaries(i) : footer.recordBatches(i - dictionaries);
      IpcBlock block = add(listed.offset(), frame(listed.offset()));
      if (block.isBatch() == (i < dictionaries) || !offsets.add(block.offset())) {
        throw new IllegalArgumentException("it is not what the footer lists");
      }
      if (!block.isBatch() && !defined.add(block.dictionary()) && !block.delta()) {
        throw new IllegalArgumentException("it replaces a dictionary, which only a stream may do");
      }
    }
    return schema;
  }

  private Schema scanStream() throws IOException {
    IpcSource.Frame frame = source.frame(0);
    Message first = frame.message();
    if (first == null || first.headerType() != MessageHeader.Schema) {
      throw new IllegalArgumentException("a stream must begin with one");
    }
    var header = new org.apache.arrow.flatbuf.Schema();
    Schema schema = schema((org.apache.arrow.flatbuf.Schema) first.header(header));
    while (frame.end() < source.size()) {
      long offset = frame.end();
      frame = frame(offset);
      if (frame.message() != null) {
        add(offset, frame);
      } else if (frame.end() < source.size()) {
        throw ArrowInputException.of(
            path,
            "goes on after its stream has ended at byte %d: give each stream as a file of its own"
                .formatted(frame.end()));
      }
    }
    return schema;
  }

  private IpcSource.Frame frame(long offset) throws IOException {
    part = "the message at byte " + offset;
    return source.frame(offset);
  }

  private Schema schema(org.apache.arrow.flatbuf.Schema schema) {
    if (schema.endianness() != Endianness.Little) {
      throw ArrowInputException.of(path, "is big-endian: save it again on a little-endian machine");
    }
    return SchemaDecoder.decode(schema);
  }

  private IpcBlock add(long offset, IpcSource.Frame frame) {
    Message message = frame.message();
    IpcBlock block;
    if (message != null && message.headerType() == MessageHeader.RecordBatch) {
      var batch = (RecordBatch) message.header(new RecordBatch());
      IpcCodec codec = IpcCodec.of(path, message, batch);
      block =
          new IpcBlock(
              offset, message.bodyLength(), batch.length(), OptionalLong.empty(), false, codec);
    } else if (message != null && message.headerType() == MessageHeader.DictionaryBatch) {
      var batch = (DictionaryBatch) message.header(new DictionaryBatch());
      var id = OptionalLong.of(batch.id());
      IpcCodec codec = IpcCodec.of(path, message, batch.data());
      block =
          new IpcBlock(
              offset, message.bodyLength(), batch.data().length(), id, batch.isDelta(), codec);
    } else {
      throw new IllegalArgumentException("it is neither a batch nor a dictionary");
    }
    if (block.rows() < 0 || block.rows() >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException("it claims " + block.rows() + " rows");
    }
    blocks.add(block);
    return block;
  }

  private IpcInput describe(Schema schema) {
    FieldShape shape;
    try {
      shape = FieldShapes.of(schema);
    } catch (IllegalArgumentException e) {
      throw ArrowInputException.refused(path, e);
    }
    part = "its dictionaries";
    Map<Long, FieldShape> entries = new HashMap<>();
    for (FieldShape dictionary : shape.dictionaries()) {
      FieldShape other = entries.putIfAbsent(dictionary.encoding().getId(), dictionary.child());
      if (other != null
          && !TypeText.of(other.field()).equals(TypeText.of(dictionary.child().field()))) {
        throw new IllegalArgumentException("columns of different types share one");
      }
    }
    orderDictionaries(entries);
    return new IpcInput(path, schema, shape, Map.copyOf(entries), List.copyOf(blocks));
  }

  /** Puts a dictionary that lies within another's entries first; not every writer does. */
  private void orderDictionaries(Map<Long, FieldShape> entries) {
    Map<OptionalLong, Integer> inner = new HashMap<>();
    entries.forEach((id, shape) -> inner.put(OptionalLong.of(id), shape.dictionaries().size()));
    int start = 0;
    for (int end = 0; end <= blocks.size(); end++) {
      if (end == blocks.size() || blocks.get(end).isBatch()) {
        blocks
            .subList(start, end)
            .sort(Comparator.comparing(b -> Objects.requireNonNull(inner.get(b.dictionary()))));
        start = end + 1;
      } else if (!inner.containsKey(blocks.get(end).dictionary())) {
        throw new IllegalArgumentException(blocks.get(end).describe() + " belongs to no column");
      }
    }
  }
}

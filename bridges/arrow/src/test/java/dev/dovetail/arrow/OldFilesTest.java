package dev.dovetail.arrow;

import static dev.dovetail.arrow.Fields.LONG;
import static dev.dovetail.arrow.Fields.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.arrow.internal.file.ArrowInputException;
import dev.dovetail.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.MetadataVersion;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as releases of Arrow before 1.0 wrote them. */
class OldFilesTest {
  private static final IpcOption BEFORE_0_15 = new IpcOption(true, MetadataVersion.V4);
  private static final IpcOption RELEASE_0_17 = new IpcOption(false, MetadataVersion.V4);
  private static final long[] VALUES = LongStream.range(1000, 1500).toArray();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"LZ4,LZ4_FRAME", "lz4,LZ4_FRAME", "ZSTD,ZSTD", "UNCOMPRESSED,NO_COMPRESSION"})
  void theCodecInAMessagesMetadataAppliesToBatchesAndDictionaries(String name, CodecType codec)
      throws Exception {
    assertThat(shuffled(compressedAsIn017(name, codec), "k")).isEqualTo(plainRows(VALUES));
  }

  @Test
  void anUnknownCodecIsRefusedByName() throws Exception {
    Path input = compressedAsIn017("BROTLI", CodecType.ZSTD);
    assertThatThrownBy(() -> ArrowFiles.inspect(List.of(input), List.of("k")))
        .isInstanceOf(ArrowInputException.class)
        .hasMessageStartingWith(input + " is compressed with the codec \"BROTLI\"");
  }

  @Test
  void aFeatherFileThatArrow017WroteKeepsItsValues() throws Exception {
    assertThat(shuffled(Needs.shared("data/arrow/feather_0_17_lz4.arrow"), "a"))
        .isEqualTo(plainRows(0, 1, 2, 3, 4));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void messagesWithoutAContinuationMarkerAreRead(boolean stream) throws Exception {
    var bytes = new ByteArrayOutputStream();
    var out = Channels.newChannel(bytes);
    try (BufferAllocator allocator = new RootAllocator();
        var root = VectorSchemaRoot.of(Vectors.integers(allocator, field("k", LONG), 3, 5));
        ArrowWriter writer =
            stream
                ? new ArrowStreamWriter(root, null, out, BEFORE_0_15)
                : new ArrowFileWriter(root, null, out, BEFORE_0_15)) {
      writer.writeBatch();
      writer.writeBatch();
    }
    assertThat(shuffled(Files.write(folder.resolve("in"), bytes.toByteArray()), "k"))
        .isEqualTo(plainRows(3, 5, 3, 5));
  }

  @Test
  void theTwoEmptyBuffersOfAColumnOfNullsAreSkipped() throws Exception {
    Path input = folder.resolve("in");
    try (BufferAllocator allocator = new RootAllocator();
        var root =
            VectorSchemaRoot.of(
                new NullVector(field("none", new ArrowType.Null()), 2),
                Vectors.integers(allocator, field("k", LONG), 3, 5));
        var batch = new VectorUnloader(root).getRecordBatch();
        var out = new WriteChannel(Channels.newChannel(Files.newOutputStream(input)))) {
      var buffers = new ArrayList<>(List.of(allocator.getEmpty(), allocator.getEmpty()));
      buffers.addAll(batch.getBuffers());
      MessageSerializer.serialize(out, root.getSchema(), BEFORE_0_15);
      try (var old = new ArrowRecordBatch(2, batch.getNodes(), buffers)) {
        MessageSerializer.serialize(out, old, BEFORE_0_15);
      }
      assertThat(shuffled(input, "k")).isEqualTo(rowsOf(root));
    }
  }

  private List<List<String>> shuffled(Path input, String key) throws Exception {
    try (Ranks ranks = new Ranks(1, 16 << 20)) {
      return IpcFiles.read(IpcFiles.shuffle(ranks, List.of(input), key, 1, folder).get(0)).rows();
    }
  }

  private List<List<String>> plainRows(long... values) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        var root = VectorSchemaRoot.of(Vectors.integers(allocator, field("k", LONG), values))) {
      return rowsOf(root);
    }
  }

  private List<List<String>> rowsOf(VectorSchemaRoot root) throws IOException {
    Path plain = folder.resolve("plain.arrow");
    return IpcFiles.read(IpcFiles.write(plain, root, null, CodecType.NO_COMPRESSION, 1)).rows();
  }

  /** Writes a stream of one dictionary-encoded column that holds {@link #VALUES}. */
  private Path compressedAsIn017(String name, CodecType codec) throws IOException {
    Path path = folder.resolve("in");
    var encoding = new DictionaryEncoding(1, false, new ArrowType.Int(32, true));
    var schema = new Schema(List.of(new Field("k", new FieldType(true, LONG, encoding), null)));
    try (BufferAllocator allocator = new RootAllocator();
        var out = new WriteChannel(Channels.newChannel(Files.newOutputStream(path)))) {
      MessageSerializer.serialize(out, schema, RELEASE_0_17);
      FieldVector entries = Vectors.integers(allocator, field("k", LONG), VALUES);
      writeMessage(out, entries, MessageHeader.DictionaryBatch, name, codec);
      long[] indices = LongStream.range(0, VALUES.length).toArray();
      FieldVector column = Vectors.indices(allocator, "k", encoding, indices);
      writeMessage(out, column, MessageHeader.RecordBatch, name, codec);
    }
    return path;
  }

  private static void writeMessage(
      WriteChannel out, FieldVector vector, byte type, String name, CodecType codec)
      throws IOException {
    var compressor =
        codec == CodecType.NO_COMPRESSION
            ? NoCompressionCodec.INSTANCE
            : CommonsCompressionFactory.INSTANCE.createCodec(codec);
    try (var root = VectorSchemaRoot.of(vector);
        var packed = new VectorUnloader(root, true, compressor, true).getRecordBatch();
        // The same buffers, in a batch that does not state their codec.
        var batch =
            new ArrowRecordBatch(packed.getLength(), packed.getNodes(), packed.getBuffers())) {
      var builder = new FlatBufferBuilder();
      int header = batch.writeTo(builder);
      if (type == MessageHeader.DictionaryBatch) {
        header = DictionaryBatch.createDictionaryBatch(builder, 1, header, false);
      }
      int pair =
          KeyValue.createKeyValue(
              builder,
              builder.createString("ARROW:experimental_compression"),
              builder.createString(name));
      int metadata = Message.createCustomMetadataVector(builder, new int[] {pair});
      builder.finish(
          Message.createMessage(
              builder,
              MetadataVersion.V4.toFlatbufID(),
              type,
              header,
              batch.computeBodyLength(),
              metadata));
      ByteBuffer message = builder.dataBuffer();
      MessageSerializer.writeMessageBuffer(out, message.remaining(), message, RELEASE_0_17);
      MessageSerializer.writeBatchBuffers(out, batch);
    }
  }
}

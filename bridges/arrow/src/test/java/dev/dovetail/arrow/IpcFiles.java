package dev.dovetail.arrow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.profile.internal.keys.HashOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.ByteArrayReadableSeekableByteChannel;

/** Writes inputs and reads parts with Arrow's own writers and readers. */
final class IpcFiles {
  record Table(Schema schema, List<List<String>> rows) {}

  private IpcFiles() {}

  /** Writes one batch {@code times} times: as a stream if the name ends in "arrows". */
  static Path write(
      Path path, VectorSchemaRoot root, DictionaryProvider dictionaries, CodecType codec, int times)
      throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = Channels.newChannel(bytes);
    var codecs =
        codec == CodecType.NO_COMPRESSION
            ? NoCompressionCodec.Factory.INSTANCE
            : CommonsCompressionFactory.INSTANCE;
    try (ArrowWriter writer =
        path.toString().endsWith("arrows")
            ? new ArrowStreamWriter(root, dictionaries, out, IpcOption.DEFAULT, codecs, codec)
            : new ArrowFileWriter(
                root, dictionaries, out, null, IpcOption.DEFAULT, codecs, codec)) {
      for (int i = 0; i < times; i++) {
        writer.writeBatch();
      }
    }
    return Files.write(path, bytes.toByteArray());
  }

  static Table read(Path path) throws IOException {
    return read(Files.readAllBytes(path));
  }

  /** Reads the stream that lies within a file, which needs dictionaries before their batches. */
  static Table readAsStream(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return read(Arrays.copyOfRange(bytes, 8, bytes.length));
  }

  /** Shuffles, checks the counts, and returns the parts in order. */
  static List<Path> shuffle(Ranks ranks, List<Path> inputs, String key, int partitions, Path folder)
      throws Exception {
    Path out = Files.createTempDirectory(folder, "out");
    ArrowFiles files = ArrowFiles.inspect(inputs, List.of(key));
    List<ArrowFiles.Rows> rows =
        ranks.each(
            engine -> files.shuffle(engine, new HashOptions(partitions, 0, true), out, done -> {}));
    assertThat(rows.stream().mapToLong(ArrowFiles.Rows::in).sum()).isEqualTo(files.rows());
    assertThat(rows.stream().mapToLong(ArrowFiles.Rows::out).sum()).isEqualTo(files.rows());
    try (Stream<Path> listed = Files.list(out)) {
      List<Path> parts = listed.sorted().toList();
      assertThat(parts).hasSize(partitions).startsWith(out.resolve("part-00000.arrow"));
      return parts;
    }
  }

  private static Table read(byte[] bytes) throws IOException {
    var codecs = CommonsCompressionFactory.INSTANCE;
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader =
            new String(bytes, 0, 6, ISO_8859_1).equals("ARROW1")
                ? new ArrowFileReader(
                    new ByteArrayReadableSeekableByteChannel(bytes), allocator, codecs)
                : new ArrowStreamReader(new ByteArrayInputStream(bytes), allocator, codecs)) {
      List<List<String>> rows = new ArrayList<>();
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      while (reader.loadNextBatch()) {
        rows.addAll(Cells.rows(root, reader));
      }
      return new Table(root.getSchema(), rows);
    }
  }
}

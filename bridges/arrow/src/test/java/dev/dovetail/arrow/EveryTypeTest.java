package dev.dovetail.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Engine;
import dev.dovetail.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each type as the key, with other dictionaries in every batch of every rank. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryTypeTest {
  private static final int[] BATCH_ROWS = {70, 0, 1, 9, 200};

  private final BufferAllocator allocator = new RootAllocator();
  private Ranks ranks;

  @BeforeAll
  void start() throws Exception {
    ranks = new Ranks(3, 16 << 20);
  }

  @AfterAll
  void stop() {
    ranks.close();
    allocator.close();
  }

  @ParameterizedTest
  @MethodSource("dev.dovetail.arrow.Fields#everyType")
  void batchesArriveWholeAndEqualKeysMeet(Field key) throws Exception {
    Placement placement = new Placement();
    ranks.each(engine -> shuffleRandomBatches(engine, key, placement));
    placement.verify();
  }

  @ParameterizedTest
  @MethodSource("dev.dovetail.arrow.Fields#everyType")
  void filesArriveWholeAndEqualKeysMeet(Field key, @TempDir Path folder) throws Exception {
    Placement placement = new Placement();
    List<Path> inputs = new ArrayList<>();
    for (int i = 0; i < BATCH_ROWS.length; i++) {
      try (var random = new RandomVectors(allocator, i);
          VectorSchemaRoot root = batch(random, key, BATCH_ROWS[i])) {
        Path path = folder.resolve(i + (i % 2 == 0 ? ".arrow" : ".arrows"));
        CodecType codec =
            List.of(CodecType.NO_COMPRESSION, CodecType.ZSTD, CodecType.LZ4_FRAME).get(i % 3);
        placement.sent(Cells.rows(root, random.dictionaries));
        inputs.add(IpcFiles.write(path, root, random.dictionaries, codec, 1));
      }
    }
    shuffleFiles(inputs, placement, folder);
  }

  @Test
  void thePublicTestFilesArriveWhole(@TempDir Path folder) throws Exception {
    try (Stream<Path> listed = Files.list(Needs.shared("data/arrow"))) {
      // Arrow Java, the reference here, misreads this one; OldFilesTest has its values.
      List<Path> files = listed.filter(file -> !file.endsWith("feather_0_17_lz4.arrow")).toList();
      assertThat(files).isNotEmpty();
      for (Path file : files) {
        Placement placement = new Placement();
        placement.sent(IpcFiles.read(file).rows());
        shuffleFiles(List.of(file), placement, folder);
      }
    }
  }

  private void shuffleFiles(List<Path> inputs, Placement placement, Path folder) throws Exception {
    var schema = IpcFiles.read(inputs.get(0)).schema();
    List<Path> parts =
        IpcFiles.shuffle(ranks, inputs, schema.getFields().get(0).getName(), 5, folder);
    for (int partition = 0; partition < parts.size(); partition++) {
      IpcFiles.Table part = IpcFiles.read(parts.get(partition));
      assertThat(part.schema()).isEqualTo(schema);
      assertThat(IpcFiles.readAsStream(parts.get(partition))).isEqualTo(part);
      placement.arrived(partition, part.rows());
    }
    placement.verify();
  }

  private Void shuffleRandomBatches(Engine engine, Field key, Placement placement)
      throws Exception {
    try (var types = new RandomVectors(allocator, 0);
        VectorSchemaRoot empty = batch(types, key, 0);
        ArrowShuffler shuffler =
            ArrowShuffler.builder(engine, empty.getSchema(), allocator)
                .keys("k")
                .partitions(5)
                .dictionaries(types.dictionaries)
                .open("rows")) {
      for (int rows : BATCH_ROWS) {
        try (var random = new RandomVectors(allocator, engine.rank() * 1000L + rows);
            VectorSchemaRoot root = batch(random, key, rows)) {
          placement.sent(Cells.rows(root, random.dictionaries));
          shuffler.insert(root, random.dictionaries);
        }
      }
      shuffler.finish().await();
      for (int partition : shuffler.localPartitions()) {
        shuffler.extract(
            partition,
            batch -> {
              assertThat(batch.root().getSchema()).isEqualTo(empty.getSchema());
              placement.arrived(batch.partition(), Cells.rows(batch.root(), batch.dictionaries()));
            });
      }
    }
    return null;
  }

  private static VectorSchemaRoot batch(RandomVectors random, Field key, int rows) {
    return VectorSchemaRoot.of(
        random.vector(key, rows), random.vector(Fields.field("payload", Fields.TEXT), rows));
  }
}

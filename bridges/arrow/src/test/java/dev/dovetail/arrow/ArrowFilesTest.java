package dev.dovetail.arrow;

import static dev.dovetail.arrow.Fields.LONG;
import static dev.dovetail.arrow.Fields.field;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.apache.arrow.vector.compression.CompressionUtil.CodecType.NO_COMPRESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.internal.keys.HashOptions;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowFilesTest {
  private static final int BUDGET = 2 << 20;

  @TempDir Path folder;

  @Test
  void anInputLargerThanTheBudgetIsSharedAndSpills() throws Exception {
    Path input = write(10_000, 100, NO_COMPRESSION);
    try (Ranks ranks = new Ranks(2, BUDGET)) {
      ArrowFiles files = ArrowFiles.inspect(List.of(input), List.of(" K "));
      List<List<Double>> progress = List.of(new ArrayList<>(), new ArrayList<>());
      List<ArrowFiles.Rows> rows =
          ranks.each(
              engine ->
                  files.shuffle(
                      engine, new HashOptions(4, 0, true), null, progress.get(engine.rank())::add));
      assertThat(progress.get(1)).isSorted().startsWith(0.01).endsWith(0.5, 0.75, 1.0);
      assertThat(rows).extracting(ArrowFiles.Rows::in).containsExactly(500_000L, 500_000L);
      assertThat(rows.get(0).out() + rows.get(1).out()).isEqualTo(1_000_000);
      for (Engine engine : ranks.engines) {
        assertThat(engine.bufferResource().usage().peakBytes()).isLessThanOrEqualTo(BUDGET);
        assertThat(engine.bufferResource().usage().spilledBytes()).isPositive();
        assertThat(engine.statistics().snapshot().get("arrow-mapped").sum()).isZero();
      }
    }
  }

  @Test
  void aBatchThatTheBudgetCannotHoldGoesThroughAMappedFile() throws Exception {
    try (Ranks ranks = new Ranks(2, BUDGET)) {
      shuffleAndVerify(ranks, write(150_000, 1, CodecType.ZSTD), 3);
      assertThat(ranks.engines.get(0).statistics().snapshot().get("arrow-mapped").sum())
          .isEqualTo(1_200_000);
    }
  }

  @Test
  void smallBatchesShareChunksAmongThousandsOfPartitions() throws Exception {
    try (Ranks ranks = new Ranks(2, 16 << 20)) {
      shuffleAndVerify(ranks, write(1000, 20, NO_COMPRESSION), 2000);
      var sent = ranks.engines.get(0).statistics().snapshot().get("shuffle-payload-send");
      assertThat(sent.count()).isBetween(1L, 1000L);
    }
  }

  @Test
  void aNarrowDecimalPassesThoughArrowJavaHasNoVectorForIt() throws Exception {
    Path input = folder.resolve("in.arrows");
    try (BufferAllocator allocator = new RootAllocator();
        var root = VectorSchemaRoot.of(Vectors.integers(allocator, field("k", LONG), 42));
        var batch = new VectorUnloader(root).getRecordBatch();
        var out = new WriteChannel(FileChannel.open(input, CREATE_NEW, WRITE))) {
      MessageSerializer.serialize(
          out, new Schema(List.of(field("k", new ArrowType.Decimal(12, 2, 64)))));
      MessageSerializer.serialize(out, batch);
    }
    try (Ranks ranks = new Ranks(2, BUDGET)) {
      Path home = IpcFiles.shuffle(ranks, List.of(input), "k", 64, folder).get(47);
      assertThat(ArrowFiles.inspect(List.of(input, home), List.of("k")).rows()).isEqualTo(2);
    }
  }

  private void shuffleAndVerify(Ranks ranks, Path input, int partitions) throws Exception {
    Placement placement = new Placement();
    placement.sent(IpcFiles.read(input).rows());
    List<Path> parts = IpcFiles.shuffle(ranks, List.of(input), "k", partitions, folder);
    for (int partition = 0; partition < partitions; partition++) {
      placement.arrived(partition, IpcFiles.read(parts.get(partition)).rows());
    }
    placement.verify();
  }

  private Path write(int rows, int batches, CodecType codec) throws Exception {
    long[] keys = LongStream.range(0, rows).toArray();
    try (BufferAllocator allocator = new RootAllocator();
        var root = VectorSchemaRoot.of(Vectors.integers(allocator, field("k", LONG), keys))) {
      return IpcFiles.write(folder.resolve("in.arrow"), root, null, codec, batches);
    }
  }
}

package dev.dovetail.table.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.dovetail.table.internal.output.PartFiles;
import dev.dovetail.table.internal.row.KeyHash;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackingTest {
  private record Sent(int owner, ByteBuffer bytes) {}

  @Test
  void longRowsThatManySendersHaveBegunTakeNoHeap(@TempDir Path folder) throws Exception {
    int senders = 8;
    int rowBytes = 2 << 20;
    var sent = new ArrayList<List<ByteBuffer>>();
    var rows = new ArrayList<String>();
    for (int source = 0; source < senders; source++) {
      var chunks = new ArrayList<ByteBuffer>();
      var packer =
          new RowPacker(
              1,
              0,
              1,
              64 << 10,
              (owner, chunk, length) -> chunks.add(ByteBuffer.wrap(Arrays.copyOf(chunk, length))));
      rows.add(Integer.toString(source).repeat(rowBytes));
      packer.add(0, rows.get(source).getBytes(UTF_8), 0, rowBytes);
      packer.finish();
      sent.add(chunks);
    }
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    try (var files = new PartFiles(folder, "k\n".getBytes(UTF_8), 1, 0, 1)) {
      var unpacker = new RowUnpacker(files);
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int piece = 0; piece < sent.get(0).size(); piece++) {
        for (int source = 0; source < senders; source++) {
          unpacker.unpack(source, sent.get(source).get(piece));
        }
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(rowBytes);
      files.finish();
    }

    List<String> lines = Files.readAllLines(folder.resolve("part-00000.csv"));
    assertThat(lines.subList(1, lines.size()).equals(rows)).as("the rows are whole").isTrue();
  }

  @ParameterizedTest
  @CsvSource({"1,3,40", "2,5,64", "7,3,100", "3000,2,4096"})
  void rowsOfAnyLengthReachTheirPartWholeHoweverTheSendersInterleave(
      int partitions, int ranks, int chunkBytes, @TempDir Path folder) throws Exception {
    var random = new SplittableRandom(partitions);
    List<List<String>> expected =
        Stream.<List<String>>generate(ArrayList::new).limit(partitions).toList();
    var queues = new ArrayList<Queue<Sent>>();
    var files = new ArrayList<PartFiles>();
    for (int rank = 0; rank < ranks; rank++) {
      var queue = new ArrayDeque<Sent>();
      var packer =
          new RowPacker(
              partitions,
              0,
              ranks,
              chunkBytes,
              (owner, chunk, length) ->
                  queue.add(new Sent(owner, ByteBuffer.wrap(Arrays.copyOf(chunk, length)))));
      for (int i = 0; i < 1000; i++) {
        String row = rank + ":" + i + "x".repeat(random.nextInt(3 * chunkBytes));
        long hash = random.nextLong();
        expected.get(KeyHash.partition(hash, 0, partitions)).add(row);
        packer.add(hash, row.getBytes(UTF_8), 0, row.length());
      }
      packer.finish();
      queues.add(queue);
      files.add(new PartFiles(folder, "k\n".getBytes(UTF_8), partitions, rank, ranks));
    }

    List<RowUnpacker> unpackers = files.stream().map(RowUnpacker::new).toList();
    while (!queues.stream().allMatch(Queue::isEmpty)) {
      int source = random.nextInt(ranks);
      Sent sent = queues.get(source).poll();
      if (sent != null) {
        unpackers.get(sent.owner()).unpack(source, sent.bytes());
      }
    }
    for (PartFiles rankFiles : files) {
      rankFiles.finish();
    }

    assertThat(unpackers.stream().mapToLong(RowUnpacker::rows).sum()).isEqualTo(1000L * ranks);
    assertThat(folder.toFile().list()).hasSize(partitions);
    for (int partition = 0; partition < partitions; partition++) {
      List<String> lines =
          Files.readAllLines(
              folder.resolve(String.format(Locale.ROOT, "part-%05d.csv", partition)));
      assertThat(lines.get(0)).isEqualTo("k");
      assertThat(lines.stream().skip(1).sorted().toList())
          .isEqualTo(expected.get(partition).stream().sorted().toList());
    }
  }
}

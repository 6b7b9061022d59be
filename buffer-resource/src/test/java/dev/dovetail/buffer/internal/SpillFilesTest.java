package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFilesTest {
  @TempDir Path root;
  private final List<Memory> opened = new ArrayList<>();

  @AfterEach
  void close() {
    opened.forEach(Memory::close);
  }

  @Test
  void recordsComeBackIntactFromOnePrivateFileThatGoesWithTheLast() throws Exception {
    Memory memory = open(root);
    SplittableRandom random = new SplittableRandom(3);
    Map<Long, byte[]> written = new LinkedHashMap<>();
    for (int size : List.of(0, 1, 1000, 16 << 10, 65_535, 300_000)) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      written.put(write(memory, bytes), bytes);
    }
    assertThat(files(root)).hasSize(1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files(root).get(0))))
        .isEqualTo("rw-------");
    for (var record : written.entrySet()) {
      assertThat(read(memory, record.getKey())).isEqualTo(record.getValue());
      memory.store().discard(record.getKey());
    }
    await().until(() -> memory.statistics().snapshot().get("spill-disk-used").sum() == 0);
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aLargeSpillRollsOverSoThatDiskIsFreedAsItIsRead() throws Exception {
    Memory memory = open(root);
    byte[] bytes = new byte[8 << 20];
    List<Long> positions = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      bytes[0] = (byte) i;
      positions.add(write(memory, bytes));
    }
    assertThat(files(root)).hasSize(2);
    positions.subList(0, 8).forEach(memory.store()::discard);
    await().until(() -> files(root).size() == 1);
    assertThat(read(memory, positions.get(8))[0]).isEqualTo((byte) 8);
  }

  @Test
  void readersGetEveryRecordWhileTheSpillThreadCompactsItsFile() throws Exception {
    Memory memory = open(root);
    memory.sizeSpillFiles(4096);
    Map<Long, byte[]> kept = new LinkedHashMap<>();
    List<Long> large = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      byte[] bytes = {(byte) i};
      kept.put(write(memory, bytes), bytes);
      large.add(write(memory, new byte[8000]));
    }
    for (long position : large) {
      memory.store().discard(position);
      for (var record : kept.entrySet()) {
        assertThat(read(memory, record.getKey())).isEqualTo(record.getValue());
      }
    }
    long bound = 4 * 100 * (SpillRecord.HEADER_BYTES + 2) + 2 * 4096;
    await().until(() -> files(root).stream().mapToLong(f -> f.toFile().length()).sum() <= bound);
    assertThat(memory.statistics().lifetime().get("spill-compacted").sum()).isPositive();
  }

  @Test
  void anInterruptedReaderHarmsNobody() throws Exception {
    Memory memory = open(root);
    long position = write(memory, new byte[] {1});
    Thread.currentThread().interrupt();
    assertThat(read(memory, position)).containsExactly(1);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(read(memory, write(memory, new byte[] {2}))).containsExactly(2);
  }

  @Test
  void aVanishedFolderIsNoticedThoughTheFileIsOpenAndAResetRecovers() throws Exception {
    Path folder = root.resolve("spill");
    Memory memory = open(folder);
    long position = write(memory, new byte[1]);
    Files.delete(files(folder).get(0));
    Files.delete(folder);
    assertThatThrownBy(() -> read(memory, position))
        .hasMessageContainingAll(folder.toString(), "folder has vanished");
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> write(memory, new byte[1]))
          .hasMessageContainingAll(folder.toString(), "folder has vanished");
    }
    assertThat(memory.usage().outstandingBytes()).isZero();
    memory.configure(16 << 20, 0, folder, Duration.ofMinutes(1));
    await().until(() -> Files.isDirectory(folder));
    assertThat(read(memory, write(memory, new byte[] {4}))).containsExactly(4);
  }

  @Test
  void aFileThatWasCutShortIsReportedAsCorrupt() throws Exception {
    Memory memory = open(root);
    long position = write(memory, new byte[1000]);
    Path file = files(root).get(0);
    try (RandomAccessFile cut = new RandomAccessFile(file.toFile(), "rw")) {
      cut.setLength(1500);
    }
    assertThatThrownBy(() -> read(memory, position))
        .hasMessageContainingAll(file.toString(), "cut short");
  }

  @Test
  void aFileIsRefusedAsTheSpillFolder() throws Exception {
    Path file = Files.createFile(root.resolve("file"));
    assertThatThrownBy(() -> open(file)).hasMessageContainingAll(file.toString(), "not a folder");
  }

  @Test
  void closeRemovesTheFilesAndEndsTheSpillThread() throws Exception {
    Memory memory = open(root);
    long position = write(memory, new byte[1]);
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    memory.runOnSpillThread(() -> thread.complete(Thread.currentThread()));
    assertThat(thread.get().isDaemon()).isTrue();
    memory.close();
    assertThat(root).isEmptyDirectory();
    await().until(() -> !thread.get().isAlive());
    memory.store().discard(position);
    assertThatThrownBy(() -> memory.store().header(position)).hasMessageContaining("closed");
  }

  @Test
  void aSweepTakesOnlyTheFilesOfDeadProcesses() throws Exception {
    write(open(root), new byte[1]);
    Files.writeString(root.resolve("notes.spill"), "mine");
    SpillFileName self = SpillFileName.ofThisProcess(root);
    SpillFileName dead = new SpillFileName(Integer.MAX_VALUE, 1, self.scope(), self.local());
    Files.writeString(root.resolve(dead.format(1)), "not a spill file");
    open(root);
    List<Path> kept = files(root);
    assertThat(kept).hasSize(3);
    Process child = Child.start("spill", root.toString());
    try {
      assertThat(Child.answer(child)).isEqualTo("spilled");
      open(root);
      assertThat(files(root)).hasSize(4).containsAll(kept);
    } finally {
      child.destroyForcibly().waitFor();
    }
    assertThat(files(root)).hasSize(4);
    open(root);
    assertThat(files(root)).containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void aTerminatedProcessRemovesItsOwnFiles() throws Exception {
    Process child = Child.start("spill", root.toString());
    try {
      assertThat(Child.answer(child)).isEqualTo("spilled");
      assertThat(files(root)).hasSize(1);
      child.toHandle().destroy();
      child.waitFor();
      assertThat(root).isEmptyDirectory();
    } finally {
      child.destroyForcibly().waitFor();
    }
  }

  private Memory open(Path folder) {
    Memory memory = new Memory(Statistics.create(), Platform.system(() -> {}), 16 << 20);
    opened.add(memory);
    memory.configure(16 << 20, 0, folder, Duration.ofMinutes(1));
    return memory;
  }

  /** The metadata repeats the start of the payload, so that reading can check it. */
  static long write(Memory memory, byte[] bytes) throws Exception {
    Block block = Buffers.detach(Buffers.resourceOver(memory).copyOf(bytes));
    try {
      return memory
          .store()
          .write(7, Arrays.copyOf(bytes, Math.min(bytes.length, 65_535)), block, Trigger.RECEIVE);
    } finally {
      block.release();
    }
  }

  private static byte[] read(Memory memory, long position) throws Exception {
    SpillHeader header = memory.store().header(position);
    assertThat(header.source()).isEqualTo(7);
    memory.charge(Tier.EXTRACT, Memory.footprint(header.payloadSize()), 0, NO_CHECK);
    Block block = memory.take(header.payloadSize(), 0);
    try (Buffer buffer = Buffers.adopt(block)) {
      byte[] metadata = new byte[header.metadataLength()];
      memory.store().read(position, header, metadata, block);
      byte[] payload = buffer.toByteArray();
      assertThat(metadata).isEqualTo(Arrays.copyOf(payload, Math.min(payload.length, 65_535)));
      return payload;
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}

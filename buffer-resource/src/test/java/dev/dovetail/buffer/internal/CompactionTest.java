package dev.dovetail.buffer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CompactionTest {
  private static final int FILE_BYTES = 4096;
  private final World world = new World(1 << 20, 0);
  private final SpillStore store = world.memory.store();
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<Long, byte[]> live = new LinkedHashMap<>();
  private long liveBytes;
  private long spilledBytes;

  @BeforeEach
  void useSmallFiles() {
    world.memory.sizeSpillFiles(FILE_BYTES);
  }

  @Test
  void oneSmallRecordInEachFileDoesNotKeepTheFiles() throws Exception {
    leaveSparseFiles(40);
    assertThat(onDisk()).isGreaterThan(40L * FILE_BYTES);
    world.runTasks();
    assertWithinBound();
    assertThat(statistic("spill-compacted")).isPositive().isLessThanOrEqualTo(liveBytes);
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void filesThatAreAQuarterLiveAreNotCopied() throws Exception {
    List<Long> positions = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      positions.add(write(FILE_BYTES / 4 - SpillRecord.HEADER_BYTES));
    }
    for (int i = 0; i < 16; i++) {
      if (i % 4 != 0) {
        discard(positions.get(i));
      }
    }
    world.runTasks();
    assertThat(statistic("spill-compacted")).isZero();
    assertThat(onDisk()).isEqualTo(4 * liveBytes);
  }

  @Test
  void anyMixOfWritesAndDiscardsKeepsTheBoundAndCopiesAtMostAThird() throws Exception {
    List<Long> positions = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      boolean growing = step / 1000 % 2 == 0;
      if (positions.isEmpty() || random.nextInt(10) < (growing ? 7 : 3)) {
        positions.add(write(random.nextInt(random.nextInt(10) == 0 ? 3000 : 100)));
      } else {
        discard(positions.remove(random.nextInt(positions.size())));
      }
      world.runTasks();
      assertWithinBound();
    }
    assertThat(statistic("spill-compacted")).isPositive().isLessThanOrEqualTo(spilledBytes / 3);
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void aSpillPassThatNeverEndsCompactsAsItWrites() throws Exception {
    for (int round = 0; round < 100; round++) {
      leaveSparseFiles(1);
      assertThat(onDisk()).isLessThanOrEqualTo(4 * liveBytes + 4 * FILE_BYTES);
    }
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void recordsLargerThanTheCopyBufferMoveWhole() throws Exception {
    world.memory.sizeSpillFiles(1 << 20);
    List<Long> large = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      write(70_000);
      write(3);
      large.add(write(1 << 20));
    }
    large.forEach(this::discard);
    world.runTasks();
    assertThat(statistic("spill-compacted")).isGreaterThan(140_000);
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void aReaderWhoseFileIsDeletedReadsTheCopy() throws Exception {
    leaveSparseFiles(10);
    long position = live.keySet().iterator().next();
    World.MemoryFile first = world.files.get(0);
    SpillHeader header = store.header(position);
    world.beforeNextRead = world::runTasks;
    assertThat(read(position, header)).isEqualTo(live.get(position));
    assertThat(world.files).doesNotContain(first);
  }

  @Test
  void aRecordThatIsDiscardedDuringItsCopyStaysDiscarded() throws Exception {
    long alone = write(10);
    long padding = write(FILE_BYTES);
    long accompanied = write(10);
    leaveSparseFiles(10);
    discard(padding);
    world.beforeNextRead =
        () -> {
          discard(accompanied);
          discard(alone);
        };
    world.runTasks();
    for (long position : List.of(alone, accompanied)) {
      assertThatThrownBy(() -> store.header(position)).hasMessageContaining("discarded");
    }
    assertWithinBound();
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void aFullDiskDuringACopyLosesNothingAndCompactionResumesAfterDiscards() throws Exception {
    leaveSparseFiles(20);
    long before = onDisk();
    world.diskRoom = 5;
    world.runTasks();
    assertThat(onDisk()).isEqualTo(before);
    assertThat(world.diskRoom).isEqualTo(5);
    assertThat(statistic("spill-compacted")).isZero();

    List.copyOf(live.keySet()).subList(0, 10).forEach(this::discard);
    world.runTasks();
    assertWithinBound();
    assertIntactAndThatNothingIsLeft();
  }

  @Test
  void damageIsStillFoundAfterAMove() throws Exception {
    leaveSparseFiles(10);
    long position = live.keySet().iterator().next();
    World.MemoryFile first = world.files.get(0);
    first.bytes[SpillRecord.HEADER_BYTES] ^= 1;
    world.runTasks();
    assertThat(world.files).doesNotContain(first);
    assertThatThrownBy(() -> read(position, store.header(position)))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("corrupt");
  }

  @Test
  void anUnreadableFileIsSkippedAndTheOthersAreCompacted() throws Exception {
    leaveSparseFiles(20);
    World.MemoryFile first = world.files.get(0);
    first.bytes = new byte[0];
    world.runTasks();
    assertThat(world.files).contains(first).hasSizeLessThan(6);
    discard(live.keySet().iterator().next());
    assertIntactAndThatNothingIsLeft();
  }

  /** A scan of the records in each call would take 10^11 steps. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void halfAMillionRecordsAreIndexedMovedAndDiscardedWithoutScanningThem() throws Exception {
    int count = 500_000;
    SpillIndex index = new SpillIndex();
    Segment source = new Segment(world.create(null));
    Segment target = new Segment(world.create(null));
    long first = index.nextNumber(source);
    for (int i = 0; i < count; i++) {
      index.add(source, 100);
    }
    for (int i = count - 1; i >= 0; i--) {
      if (i % 5 != 0) {
        index.discard(first + i);
      }
    }
    assertThat(index.toCompact(0)).isSameAs(source);
    for (RecordGroup group : List.copyOf(source.groups)) {
      index.move(group, group.liveExtents(), group.liveBytes, target);
    }
    for (int i = 0; i < count; i += 5) {
      assertThat(index.locate(first + i)).isEqualTo(new SpillIndex.Location(target.file, 20L * i));
      assertThat(index.locate(first + i + 1)).isNull();
      index.discard(first + i);
    }
    assertThat(index.liveBytes()).isZero();
  }

  /** Writes pairs of a small and a file-sized record, and discards the large. No task runs. */
  private void leaveSparseFiles(int pairs) throws Exception {
    List<Long> large = new ArrayList<>();
    for (int i = 0; i < pairs; i++) {
      write(10);
      large.add(write(FILE_BYTES));
    }
    large.forEach(this::discard);
  }

  private long write(int size) throws Exception {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    Block block = Buffers.detach(world.resource.copyOf(bytes));
    long position = store.write(0, new byte[0], block, Trigger.RECEIVE);
    block.release();
    assertThat(live.put(position, bytes)).isNull();
    liveBytes += SpillRecord.HEADER_BYTES + size;
    spilledBytes += SpillRecord.HEADER_BYTES + size;
    return position;
  }

  private void discard(long position) {
    store.discard(position);
    liveBytes -= SpillRecord.HEADER_BYTES + live.remove(position).length;
  }

  private byte[] read(long position, SpillHeader header) throws Exception {
    Block block = world.block(Tier.EXTRACT, header.payloadSize());
    try (var buffer = Buffers.adopt(block)) {
      store.read(position, header, new byte[0], block);
      return buffer.toByteArray();
    }
  }

  private long onDisk() {
    return world.files.stream().mapToLong(file -> file.bytes.length).sum();
  }

  private long statistic(String name) {
    return world.statistics.lifetime().get(name).sum();
  }

  private void assertWithinBound() {
    assertThat(onDisk()).isLessThanOrEqualTo(4 * liveBytes + 2 * FILE_BYTES);
  }

  private void assertIntactAndThatNothingIsLeft() throws Exception {
    for (long position : live.keySet()) {
      assertThat(read(position, store.header(position))).isEqualTo(live.get(position));
    }
    List.copyOf(live.keySet()).forEach(this::discard);
    world.runTasks();
    assertThat(world.files).isEmpty();
    assertThat(statistic("spill-disk-used")).isZero();
  }
}

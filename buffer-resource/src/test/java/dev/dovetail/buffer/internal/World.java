package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A platform for one thread: parking runs the queued tasks and moves the clock. */
final class World implements Disk {
  final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
  final List<MemoryFile> files = new ArrayList<>();
  final Statistics statistics = Statistics.create();
  final Memory memory;
  final BufferResource resource;
  Runnable onPark = () -> {};
  Runnable beforeNextRead = () -> {};
  long nanos;
  long diskRoom = Long.MAX_VALUE;

  World(long limit, long floor) {
    memory = new Memory(statistics, new Platform(() -> nanos, this, tasks::add, this::park), limit);
    memory.configure(limit, floor, Path.of("spill"), Duration.ofSeconds(1));
    resource = Buffers.resourceOver(memory);
  }

  void runTasks() {
    for (int run = 0; !tasks.isEmpty(); run++) {
      assertThat(run).as("tasks that queue each other for ever").isLessThan(1000);
      tasks.remove().run();
    }
  }

  Block block(Tier tier, int size) throws InterruptedException {
    memory.charge(tier, Memory.footprint(size), 1_000_000_000, NO_CHECK);
    return memory.take(size, 0);
  }

  private void park(long parkNanos) {
    assertThat(parkNanos).isBetween(1L, 10_000_000L);
    onPark.run();
    runTasks();
    nanos += parkNanos;
  }

  @Override
  public SpillFile create(Path folder) throws IOException {
    if (diskRoom == 0) {
      throw new IOException("No space left on device");
    }
    MemoryFile file = new MemoryFile();
    files.add(file);
    return file;
  }

  final class MemoryFile implements SpillFile {
    byte[] bytes = new byte[0];

    @Override
    public String name() {
      return "spill/file";
    }

    @Override
    public void append(ByteBuffer more) throws IOException {
      int length = (int) Math.min(diskRoom, more.remaining());
      bytes = Arrays.copyOf(bytes, bytes.length + length);
      more.get(bytes, bytes.length - length, length);
      diskRoom -= length;
      nanos += 1000;
      if (more.hasRemaining()) {
        throw new IOException("No space left on device");
      }
    }

    @Override
    public void truncate(long length) {
      diskRoom += bytes.length - length;
      bytes = Arrays.copyOf(bytes, (int) length);
    }

    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      Runnable first = beforeNextRead;
      beforeNextRead = () -> {};
      first.run();
      if (!files.contains(this) || offset + into.remaining() > bytes.length) {
        throw new IOException("the file is closed or cut short");
      }
      into.put(bytes, (int) offset, into.remaining());
      nanos += 100;
    }

    @Override
    public void delete() {
      if (files.remove(this)) {
        diskRoom += bytes.length;
      }
    }
  }
}

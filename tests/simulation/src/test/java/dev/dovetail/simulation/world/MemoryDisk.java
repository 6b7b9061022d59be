package dev.dovetail.simulation.world;

import dev.dovetail.buffer.internal.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/** A disk on the heap. Other threads run during its calls, and it can fill up or rot. */
public final class MemoryDisk implements Disk {
  private static final int DEEPEST_CALL = 2;

  public boolean full;
  public boolean corrupt;

  /** Whether calls return before any other thread runs. */
  public boolean instant;

  public int files;
  long calls;

  private final Machine machine;
  private final World world;
  private int busy;
  private int created;

  MemoryDisk(Machine machine) {
    this.machine = machine;
    this.world = machine.world;
  }

  /** Returns whether a thread is inside a call. */
  public boolean isBusy() {
    return busy > 0;
  }

  @Override
  public SpillFile create(Path folder) {
    files++;
    return new File("spill-" + created++);
  }

  private void takeTime() {
    calls++;
    world.require(
        !machine.isLoopRunning(), "the progress loop of rank %d touches the disk", machine.rank);
    if (!instant && world.diskCalls < DEEPEST_CALL && world.oneIn(3)) {
      busy++;
      world.diskCalls++;
      int[] turns = {world.upTo(60)};
      world.runUntil(() -> turns[0]-- == 0, 2 * World.MILLISECOND);
      busy--;
      world.diskCalls--;
    }
  }

  private final class File implements SpillFile {
    private final String name;
    private byte[] content = new byte[0];
    private int length;
    private boolean deleted;

    File(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void append(ByteBuffer bytes) throws IOException {
      boolean fails = full;
      world.log("%d writes %d bytes to %s", machine.rank, bytes.remaining(), name);
      takeTime();
      requireOpen();
      int count = fails ? world.random.nextInt(bytes.remaining()) : bytes.remaining();
      if (length + count > content.length) {
        content = Arrays.copyOf(content, 2 * (length + count));
      }
      bytes.get(content, length, count);
      length += count;
      if (fails) {
        world.reach(Branch.DISK_FULL);
        throw new IOException("No space left on device");
      }
    }

    @Override
    public void truncate(long shorter) {
      length = (int) shorter;
    }

    @Override
    public void read(long offset, ByteBuffer into) throws IOException {
      boolean rots = corrupt;
      // Only a reload reads into a block; headers and compaction use the heap.
      if (into.isDirect()) {
        world.reach(machine.reloadBranch());
      }
      world.log("%d reads %d bytes of %s", machine.rank, into.remaining(), name);
      takeTime();
      requireOpen();
      int count = into.remaining();
      world.require(offset + count <= length, "rank %d reads past a file's end", machine.rank);
      if (rots) {
        world.reach(Branch.DISK_CORRUPT);
        content[(int) offset + world.random.nextInt(count)] ^= (byte) world.random.nextInt(1, 256);
      }
      into.put(content, (int) offset, count);
    }

    @Override
    public void delete() {
      files -= deleted ? 0 : 1;
      deleted = true;
    }

    private void requireOpen() throws IOException {
      if (deleted) {
        throw new IOException("the file is closed");
      }
    }
  }
}

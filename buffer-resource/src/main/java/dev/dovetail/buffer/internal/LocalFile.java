package dev.dovetail.buffer.internal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An open, locked spill file. An interrupt would close a {@code FileChannel} for every thread and
 * drop the lock with it; an asynchronous channel that runs on its caller is immune.
 */
final class LocalFile implements Disk.SpillFile {
  private final Path path;
  private final AsynchronousFileChannel channel;
  private final Runnable onDelete;
  private long length;

  private LocalFile(Path path, AsynchronousFileChannel channel, Runnable onDelete) {
    this.path = path;
    this.channel = channel;
    this.onDelete = onDelete;
  }

  /** Null if another process's sweep took the file before it was locked. */
  static @Nullable LocalFile create(Path path, Runnable onDelete) throws IOException {
    FileAttribute<?>[] ownerOnly =
        path.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? new FileAttribute<?>[] {
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
            }
            : new FileAttribute<?>[0];
    var options =
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    var channel = AsynchronousFileChannel.open(path, options, new CallerRuns(), ownerOnly);
    if (lock(channel) && Files.exists(path)) {
      return new LocalFile(path, channel, onDelete);
    }
    channel.close();
    Files.deleteIfExists(path);
    return null;
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      length += result(channel.write(bytes, length));
    }
  }

  @Override
  public void truncate(long shorter) throws IOException {
    channel.truncate(shorter);
    length = shorter;
  }

  @Override
  public void read(long offset, ByteBuffer into) throws IOException {
    long next = offset;
    while (into.hasRemaining()) {
      int read = result(channel.read(into, next));
      if (read < 0) {
        throw new EOFException("the record is corrupt: the file was cut short");
      }
      next += read;
    }
  }

  @Override
  public void requirePresent() throws IOException {
    if (!Files.exists(path)) {
      Path folder = path.toAbsolutePath().getParent();
      throw new IOException(
          folder != null && Files.isDirectory(folder)
              ? "the file has vanished from the spill folder"
              : "the spill folder has vanished");
    }
  }

  @Override
  public void delete() throws IOException {
    try (channel) {
      Files.deleteIfExists(path);
    } finally {
      onDelete.run();
    }
  }

  private static boolean lock(AsynchronousFileChannel channel) {
    try {
      return channel.tryLock() != null;
    } catch (IOException noLocksHere) {
      // No sweep can lock the file either, so none will take it.
      return true;
    }
  }

  /** The operation has run already, except on systems with truly asynchronous files. */
  private static int result(Future<Integer> operation) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return operation.get();
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Never starts a thread. The base class supplies the rest of what the channel's API asks for. */
  private static final class CallerRuns extends ThreadPoolExecutor {
    CallerRuns() {
      super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
    }

    @Override
    public void execute(Runnable task) {
      task.run();
    }
  }
}

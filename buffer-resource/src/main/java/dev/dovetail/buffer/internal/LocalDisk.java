package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Real spill files. Each is locked while its process lives, and a sweep takes one only if it is
 * unlocked and its {@link SpillFileName} shows that this proves the writer dead.
 */
final class LocalDisk implements Disk {
  private static final int ATTEMPTS = 16;

  private final Set<Path> live = new LinkedHashSet<>();
  private @Nullable Path writerFolder;
  private @Nullable SpillFileName writer;
  private @Nullable Thread hook;
  private boolean exiting;

  @Override
  public void prepare(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      try {
        Files.createDirectories(folder);
      } catch (FileAlreadyExistsException e) {
        throw new IOException("it is not a folder", e);
      }
    }
    sweep(folder);
  }

  static void sweep(Path folder) {
    SpillFileName sweeper = null;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "dovetail-*.spill")) {
      for (Path file : files) {
        SpillFileName name = SpillFileName.parse(file.getFileName().toString());
        if (name == null || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
          continue;
        }
        if (sweeper == null) {
          // Reads the mount table and loads a digest, which a start with no files need not do.
          sweeper = SpillFileName.ofThisProcess(folder);
        }
        if (name.isDeadIfUnlocked(sweeper)) {
          deleteIfOrphaned(file);
        }
      }
    } catch (IOException | DirectoryIteratorException unlistable) {
      // A folder that cannot be listed may still take files.
    }
  }

  /** Holds the monitor throughout, so that no file appears after the shutdown hook has run. */
  @Override
  public synchronized SpillFile create(Path folder) throws IOException {
    try {
      watchForExit();
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        long random = ThreadLocalRandom.current().nextLong();
        Path path = folder.resolve(writerIn(folder).format(random));
        SpillFile file = LocalFile.create(path, () -> forget(path));
        if (file != null) {
          live.add(path);
          return file;
        }
      }
      throw new IOException("another process keeps removing new files");
    } finally {
      unwatchIfIdle();
    }
  }

  private SpillFileName writerIn(Path folder) {
    if (writer == null || !folder.equals(writerFolder)) {
      writer = SpillFileName.ofThisProcess(folder);
      writerFolder = folder;
    }
    return writer;
  }

  private static void deleteIfOrphaned(Path file) {
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
      if (channel.tryLock() != null) {
        ByteBuffer magic = ByteBuffer.allocate(Integer.BYTES);
        if (channel.read(magic) <= 0 || magic.getInt(0) == SpillRecord.MAGIC) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException | OverlappingFileLockException notOurs) {
      // Another user's file, or another rank is sweeping it.
    }
  }

  private void watchForExit() throws IOException {
    if (hook == null && !exiting) {
      try {
        Thread thread = new Thread(this::deleteAll, "dovetail-spill-cleanup");
        Runtime.getRuntime().addShutdownHook(thread);
        hook = thread;
      } catch (IllegalStateException e) {
        exiting = true;
      }
    }
    if (exiting) {
      throw new IOException("the JVM is shutting down");
    }
  }

  private synchronized void forget(Path path) {
    live.remove(path);
    unwatchIfIdle();
  }

  private void unwatchIfIdle() {
    if (live.isEmpty() && hook != null) {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException e) {
        exiting = true;
      }
      hook = null;
    }
  }

  private synchronized void deleteAll() {
    exiting = true;
    for (Path path : live) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        // The next run sweeps it.
      }
    }
  }
}

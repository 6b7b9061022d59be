package dev.dovetail.table.internal.output;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The part files of one rank, which owns every {@code ranks}-th partition. Memory and open files
 * are bounded however many there are: the buffers share a fixed size, and the files past the first
 * few are opened for each write.
 */
public final class PartFiles implements Closeable {
  public static final int MOST_PARTITIONS = 100_000;

  /** These two are shared by all the ranks, since they may be in one JVM. */
  private static final int ALL_BUFFERS_BYTES = 48 << 20;

  private static final int ALL_OPEN_FILES = 256;
  private static final int LARGEST_BUFFER_BYTES = 128 << 10;

  private final Path folder;
  private final byte[] header;
  private final int rank;
  private final int ranks;
  private final int bufferBytes;
  private final byte[][] buffers;
  private final int[] filled;

  /** Where each part's buffer goes in its file; 0 until the header is written. */
  private final long[] ends;

  private final @Nullable RandomAccessFile[] open;
  private byte[] piece = new byte[0];

  /** Files of the same names in the folder are replaced. */
  public PartFiles(Path folder, byte[] header, int partitions, int rank, int ranks) {
    int owned = (partitions - rank + ranks - 1) / ranks;
    this.folder = folder;
    this.header = header.clone();
    this.rank = rank;
    this.ranks = ranks;
    this.bufferBytes = Math.min(LARGEST_BUFFER_BYTES, ALL_BUFFERS_BYTES / partitions);
    this.buffers = new byte[owned][0];
    this.filled = new int[owned];
    this.ends = new long[owned];
    this.open = new RandomAccessFile[Math.min(owned, ALL_OPEN_FILES / ranks)];
  }

  /** Appends bytes to a partition of this rank. The source's position is left alone. */
  public void append(int partition, ByteBuffer source, int offset, int length) throws IOException {
    int part = partition / ranks;
    if (buffers[part].length == 0) {
      buffers[part] = new byte[bufferBytes];
    }
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, bufferBytes - filled[part]);
      source.get(offset + done, buffers[part], filled[part], count);
      done += count;
      filled[part] += count;
      if (filled[part] == bufferBytes) {
        flush(part);
      }
    }
  }

  /**
   * Skips so many bytes of a partition for {@link #fill}, and returns the position of the first.
   */
  public long reserve(int partition, int length) throws IOException {
    int part = partition / ranks;
    flush(part);
    ends[part] += length;
    return ends[part] - length;
  }

  /** Writes bytes into a reserved range. The source's position is left alone. */
  public void fill(int partition, long position, ByteBuffer source, int offset, int length)
      throws IOException {
    if (piece.length < length) {
      piece = new byte[length];
    }
    source.get(offset, piece, 0, length);
    write(partition / ranks, position, piece, length);
  }

  /** Writes what is buffered, and a header alone for each partition that got no row. */
  public void finish() throws IOException {
    for (int part = 0; part < buffers.length; part++) {
      flush(part);
    }
    close();
  }

  @Override
  public void close() throws IOException {
    IOException failure = null;
    for (int part = 0; part < open.length; part++) {
      RandomAccessFile file = open[part];
      try {
        if (file != null) {
          file.close();
        }
      } catch (IOException e) {
        failure = cannotWrite(part, e);
      }
    }
    Arrays.fill(open, null);
    if (failure != null) {
      throw failure;
    }
  }

  private void flush(int part) throws IOException {
    if (ends[part] == 0) {
      write(part, 0, header, header.length);
      ends[part] = header.length;
    }
    if (filled[part] > 0) {
      write(part, ends[part], buffers[part], filled[part]);
      ends[part] += filled[part];
      filled[part] = 0;
    }
  }

  private void write(int part, long position, byte[] bytes, int length) throws IOException {
    try {
      if (part < open.length) {
        RandomAccessFile file = open[part];
        if (file == null) {
          file = new RandomAccessFile(path(part).toFile(), "rw");
          open[part] = file;
        }
        write(file, position, bytes, length);
      } else {
        try (var file = new RandomAccessFile(path(part).toFile(), "rw")) {
          write(file, position, bytes, length);
        }
      }
    } catch (IOException e) {
      throw cannotWrite(part, e);
    }
  }

  private static void write(RandomAccessFile file, long position, byte[] bytes, int length)
      throws IOException {
    if (position == 0) {
      file.setLength(0);
    }
    file.seek(position);
    file.write(bytes, 0, length);
  }

  private IOException cannotWrite(int part, IOException cause) {
    return new IOException("cannot write " + path(part) + ": " + cause.getMessage(), cause);
  }

  private Path path(int part) {
    String number = Integer.toString(part * ranks + rank);
    return folder.resolve("part-" + "0".repeat(5 - number.length()) + number + ".csv");
  }
}

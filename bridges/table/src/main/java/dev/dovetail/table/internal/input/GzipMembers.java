package dev.dovetail.table.internal.input;

import dev.dovetail.table.internal.row.TableException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of all members of a gzip file. Only zero padding may follow the last; any damage is a
 * {@link TableException}. The JDK's reader takes a damaged header after the first for the file's
 * end.
 */
public final class GzipMembers extends InputStream {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int FIRST_MAGIC_BYTE = 0x1f;

  private final Path path;
  private final InputStream file;
  private @Nullable InputStream member;
  private long finishedMembers;

  /** Takes ownership of the file's bytes. */
  public GzipMembers(Path path, InputStream file) {
    this.path = path;
    // The decompressor leaves a stream that supports marks just behind its member.
    this.file = new BufferedInputStream(file, BUFFER_BYTES);
  }

  /** Returns whether a file begins as gzip does. */
  public static boolean isGzip(Path path) throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      byte[] head = in.readNBytes(2);
      return GzipCompressorInputStream.matches(head, head.length);
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    try {
      while (true) {
        if (member == null) {
          if (atEnd()) {
            return -1;
          }
          member = new GzipCompressorInputStream(CloseShieldInputStream.wrap(file));
        }
        int got = member.read(target, offset, length);
        if (got > 0) {
          return got;
        }
        if (got < 0) {
          member.close();
          member = null;
          finishedMembers++;
        }
      }
    } catch (ClosedByInterruptException e) {
      throw e;
    } catch (EOFException e) {
      throw damaged("it is cut short", e);
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(Objects.toString(e.getMessage(), "it cannot be read"), e);
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (member != null) {
        member.close();
      }
    }
  }

  /** Returns whether only zeros are left, and otherwise stays at the start of the next member. */
  private boolean atEnd() throws IOException {
    file.mark(1);
    int next = file.read();
    if (next == FIRST_MAGIC_BYTE) {
      file.reset();
      return false;
    }
    while (next == 0) {
      next = file.read();
    }
    if (next > 0) {
      throw new IOException("it does not begin with a gzip header");
    }
    return true;
  }

  private TableException damaged(String why, Exception cause) {
    return new TableException(
        "%s is a damaged gzip file, in member %d: %s".formatted(path, finishedMembers + 1, why),
        cause);
  }
}

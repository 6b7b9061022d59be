package dev.dovetail.engine.internal.channel.shm;

import dev.dovetail.buffer.internal.NativeMemory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;

/**
 * The file of the rings that one rank reads. It is unlinked as it is opened, so no exit can leave
 * it behind; peers open it through this process's descriptor in {@code /proc}, which Linux allows
 * only to the same user.
 *
 * <pre>
 * offer: | process id (8) | descriptor (4) | ring (4) | its data bytes (4) | nonce (16) | name (16) |
 * </pre>
 */
final class RingFile implements Closeable {
  static final int OFFER_BYTES = 52;

  private static final int SECRET_BYTES = 16;
  private static final int MAX_RING_BYTES = 1 << 24;

  private final FileChannel file;
  private final int ringBytes;
  private final byte[] name = new byte[SECRET_BYTES];
  private final byte[] nonce = new byte[SECRET_BYTES];
  private final int descriptor;

  /** Writes every page now, since touching one later in a full file system would crash the JVM. */
  RingFile(Path folder, int rings, int ringBytes) throws IOException {
    this.ringBytes = ringBytes;
    SecureRandom random = new SecureRandom();
    random.nextBytes(name);
    random.nextBytes(nonce);
    file =
        FileChannel.open(
            folder.resolve(fileName(name)),
            Set.of(
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try {
      ByteBuffer ring = ByteBuffer.allocate(Ring.HEADER_BYTES + ringBytes).put(nonce);
      for (int i = 0; i < rings; i++) {
        for (ring.clear(); ring.hasRemaining(); ) {
          file.write(ring);
        }
      }
      descriptor = findDescriptor();
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Returns what a peer needs to map one of the rings. */
  byte[] offer(int ring) {
    return ByteBuffer.allocate(OFFER_BYTES)
        .putLong(ProcessHandle.current().pid())
        .putInt(descriptor)
        .putInt(ring)
        .putInt(ringBytes)
        .put(nonce)
        .put(name)
        .array();
  }

  Ring mapForReading(int ring) throws IOException {
    return new Ring(map(file, ring, ringBytes), false);
  }

  /** Maps the ring that a peer has offered, once its name and nonce prove that it is that one. */
  static Ring mapForWriting(ByteBuffer offer) throws IOException {
    Path link =
        Path.of("/proc", Long.toString(offer.getLong()), "fd", Integer.toString(offer.getInt()));
    int ring = offer.getInt();
    int bytes = offer.getInt();
    byte[] nonce = new byte[SECRET_BYTES];
    byte[] name = new byte[SECRET_BYTES];
    offer.get(nonce).get(name);
    if (!leadsTo(link, name)) {
      throw new IOException(
          "its process cannot be seen from here, as in another container or under another user");
    }
    try (FileChannel theirs =
        FileChannel.open(link, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer found = ByteBuffer.allocate(SECRET_BYTES);
      if (ring < 0
          || Integer.bitCount(bytes) != 1
          || bytes < 0
          || bytes > MAX_RING_BYTES
          || theirs.size() < offset(ring + 1L, bytes)
          || theirs.read(found, offset(ring, bytes)) != SECRET_BYTES
          || !Arrays.equals(found.array(), nonce)) {
        throw new IOException("its shared memory is not what it offered");
      }
      return new Ring(map(theirs, ring, bytes), true);
    }
  }

  /** The rings that are mapped stay valid. */
  @Override
  public void close() throws IOException {
    file.close();
  }

  private int findDescriptor() throws IOException {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path link : links) {
        if (leadsTo(link, name)) {
          return Integer.parseInt(String.valueOf(link.getFileName()));
        }
      }
    }
    throw new IOException("/proc does not show this process's files");
  }

  private static boolean leadsTo(Path link, byte[] name) {
    try {
      return Files.readSymbolicLink(link).toString().endsWith("/" + fileName(name) + " (deleted)");
    } catch (IOException closedOrHidden) {
      return false;
    }
  }

  private static NativeMemory map(FileChannel file, int ring, int bytes) throws IOException {
    return NativeMemory.map(file, offset(ring, bytes), Ring.HEADER_BYTES + bytes);
  }

  private static long offset(long ring, int bytes) {
    return ring * (Ring.HEADER_BYTES + bytes);
  }

  private static String fileName(byte[] name) {
    return "dovetail-" + HexFormat.of().formatHex(name);
  }
}

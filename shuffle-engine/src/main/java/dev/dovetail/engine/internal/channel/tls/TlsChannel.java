package dev.dovetail.engine.internal.channel.tls;

import dev.dovetail.engine.internal.channel.BufferCopy;
import dev.dovetail.engine.internal.channel.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/**
 * TLS over another channel. The handshake runs within the first reads and writes. No close_notify
 * is sent, since a rank's last frame says that it is the last.
 */
final class TlsChannel implements Channel {
  /** Preferred if the context allows it: the JDK's own first choice, AES-256, is slower. */
  private static final String FASTEST_SUITE = "TLS_AES_128_GCM_SHA256";

  private static final int RECORD_HEADER_BYTES = 5;
  private static final ByteBuffer[] NOTHING = {ByteBuffer.allocate(0)};

  private final Channel raw;
  private final SSLEngine engine;
  private final int packetBytes;

  /** Received and not yet decrypted, and decrypted and not yet taken; both ready for reading. */
  private final ByteBuffer[] incoming;

  private final ByteBuffer plain;

  /** Encrypted and not yet sent; ready for reading. */
  private final ByteBuffer[] outgoing;

  /**
   * Buffers so many records in each direction, on the heap, where the JDK's ciphers are fastest.
   */
  TlsChannel(Channel raw, SSLContext context, boolean client, int records) throws SSLException {
    this.raw = raw;
    engine = context.createSSLEngine();
    engine.setUseClientMode(client);
    engine.setNeedClientAuth(true);
    String[] suites = engine.getEnabledCipherSuites();
    Arrays.sort(suites, Comparator.comparing(suite -> !suite.equals(FASTEST_SUITE)));
    engine.setEnabledCipherSuites(suites);
    packetBytes = engine.getSession().getPacketBufferSize();
    incoming = new ByteBuffer[] {ByteBuffer.allocate(records * packetBytes).flip()};
    outgoing = new ByteBuffer[] {ByteBuffer.allocate(records * packetBytes).flip()};
    plain = ByteBuffer.allocate(engine.getSession().getApplicationBufferSize()).flip();
    engine.beginHandshake();
  }

  @Override
  public long read(ByteBuffer[] into, int count) throws IOException {
    long total = 0;
    for (boolean drained = false; ; ) {
      total += BufferCopy.move(plain, into, count, Long.MAX_VALUE);
      if (!into[count - 1].hasRemaining()) {
        return total;
      }
      if (hasRecord()) {
        total += decrypt(into, count);
      } else if (drained || engine.isInboundDone()) {
        return total == 0 && engine.isInboundDone() ? -1 : total;
      } else {
        incoming[0].compact();
        if (!incoming[0].hasRemaining()) {
          throw new SSLException("a TLS record is larger than the protocol allows");
        }
        long read = raw.read(incoming, 1);
        drained = incoming[0].hasRemaining();
        incoming[0].flip();
        if (read < 0) {
          return total == 0 ? -1 : total;
        }
      }
    }
  }

  @Override
  public boolean hasBufferedInput() {
    return plain.hasRemaining() || hasRecord();
  }

  @Override
  public long write(ByteBuffer[] from, int first, int count) throws IOException {
    long total = 0;
    while (from[first + count - 1].hasRemaining() && hasRoom()) {
      SSLEngineResult result = encrypt(from, first, count);
      total += result.bytesConsumed();
      if (result.bytesProduced() == 0) {
        break;
      }
    }
    return total;
  }

  @Override
  public boolean flush() throws IOException {
    if (outgoing[0].hasRemaining()) {
      raw.write(outgoing, 0, 1);
    }
    return !outgoing[0].hasRemaining();
  }

  @Override
  public void shutdownOutput() throws IOException {
    raw.shutdownOutput();
  }

  @Override
  public void close() {
    raw.close();
  }

  @Override
  public String transport() {
    return "tls";
  }

  private boolean hasRecord() {
    ByteBuffer bytes = incoming[0];
    return !engine.isInboundDone()
        && bytes.remaining() >= RECORD_HEADER_BYTES
        && bytes.remaining() >= RECORD_HEADER_BYTES + bytes.getChar(bytes.position() + 3);
  }

  /** Decrypts one record, and returns how much of it went straight to the caller's buffers. */
  private int decrypt(ByteBuffer[] into, int count) throws IOException {
    try {
      SSLEngineResult result = engine.unwrap(incoming[0], into, 0, count);
      int direct = result.bytesProduced();
      if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
        result = engine.unwrap(incoming[0], plain.clear());
        plain.flip();
      }
      if (!answerHandshake() && result.bytesConsumed() == 0) {
        throw new SSLException("a TLS record cannot be read: " + result.getStatus());
      }
      return direct;
    } catch (SSLException e) {
      sendAlert(e);
      throw e;
    }
  }

  /**
   * Does what the handshake, or a later change of keys, asks for; returns whether it did anything.
   */
  private boolean answerHandshake() throws IOException {
    for (boolean any = false; ; any = true) {
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> {
          if (!hasRoom()) {
            return any;
          }
          encrypt(NOTHING, 0, 1);
          flush();
        }
        default -> {
          return any;
        }
      }
    }
  }

  /** Tells the peer why, if that is possible at once. */
  private void sendAlert(SSLException cause) {
    try {
      if (hasRoom()) {
        encrypt(NOTHING, 0, 1);
        flush();
      }
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }

  /** Returns whether another record fits, after sending what has gathered if need be. */
  private boolean hasRoom() throws IOException {
    return outgoing[0].capacity() - outgoing[0].limit() >= packetBytes || flush();
  }

  private SSLEngineResult encrypt(ByteBuffer[] from, int first, int count) throws SSLException {
    ByteBuffer out = outgoing[0].hasRemaining() ? outgoing[0] : outgoing[0].clear().flip();
    int unsent = out.position();
    try {
      SSLEngineResult result =
          engine.wrap(from, first, count, out.position(out.limit()).limit(out.capacity()));
      if (result.getStatus() == SSLEngineResult.Status.CLOSED && result.bytesProduced() == 0) {
        throw new SSLException("the TLS connection is closed");
      }
      return result;
    } finally {
      out.limit(out.position()).position(unsent);
    }
  }
}

package dev.dovetail.benchmarks.shuffle;

import dev.dovetail.benchmarks.measure.Samples;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.testing.Certificate;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;

/**
 * Races two ranks under TLS against two threads that each encrypt and decrypt in a bare loop, with
 * the same cipher, which is the most that the JDK's TLS gives on two cores.
 */
public final class TlsBenchmark {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final int CHUNKS = 16;
  private static final int CALLS = 8;
  private static final long BYTES_EACH = (long) CALLS * CHUNKS * CHUNK_BYTES;

  private TlsBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("dovetail-tls");
    Certificate own = Certificate.create(folder, "job");
    SSLContext tls = own.trusting(own);
    Files.delete(own.store());
    Files.delete(folder);
    List<Engine> pair =
        Engine.startLocal(2, Options.builder().memoryLimit(256 << 20).tls(tls).build());
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      Samples ranks = new Samples();
      Samples bare = new Samples();
      for (int round = -60; round < 15; round++) {
        double ours =
            rate(
                threads,
                pair.stream()
                    .<Callable<Object>>map(
                        engine ->
                            () ->
                                Traffic.shuffles(
                                    engine, CALLS, 2, CHUNKS, CHUNK_BYTES, new Traffic.Reader()))
                    .toList());
        double theirs = rate(threads, Collections.nCopies(2, () -> bareLoop(tls)));
        if (round >= 0) {
          ranks.add(ours);
          bare.add(theirs);
        }
      }
      System.out.printf(
          "GB/s in both directions together: ranks %s, bare loop %s; ratio %s%n",
          ranks, bare, ranks.over(bare));
    } finally {
      threads.shutdown();
      pair.forEach(Engine::close);
    }
  }

  private static double rate(ExecutorService threads, List<Callable<Object>> sides)
      throws InterruptedException, ExecutionException {
    long began = System.nanoTime();
    for (Future<Object> side : threads.invokeAll(sides)) {
      side.get();
    }
    return 2.0 * BYTES_EACH / (System.nanoTime() - began);
  }

  private static long bareLoop(SSLContext tls) throws SSLException {
    SSLEngine client = tls.createSSLEngine();
    SSLEngine server = tls.createSSLEngine();
    client.setUseClientMode(true);
    client.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
    server.setUseClientMode(false);
    ByteBuffer from = ByteBuffer.allocate(16 << 10);
    ByteBuffer wire = ByteBuffer.allocate(64 << 10);
    ByteBuffer into = ByteBuffer.allocate(64 << 10);
    ByteBuffer back = ByteBuffer.allocate(64 << 10);
    long moved = 0;
    while (moved < BYTES_EACH) {
      moved += pass(client, server, from.clear(), wire, into);
      if (server.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_WRAP
          || back.position() > 0) {
        pass(server, client, from.limit(0), back, into);
      }
    }
    return moved;
  }

  /** What the receiver cannot take yet stays on the wire. */
  private static int pass(
      SSLEngine sender, SSLEngine receiver, ByteBuffer from, ByteBuffer wire, ByteBuffer into)
      throws SSLException {
    sender.wrap(from, wire);
    into.clear();
    for (wire.flip(); wire.hasRemaining(); ) {
      SSLEngineResult result = receiver.unwrap(wire, into);
      if (result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_TASK) {
        receiver.getDelegatedTask().run();
      } else if (result.bytesConsumed() == 0) {
        break;
      }
    }
    wire.compact();
    return into.position();
  }
}

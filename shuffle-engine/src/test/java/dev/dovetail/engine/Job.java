package dev.dovetail.engine;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;

/** Several ranks in this JVM, on real sockets, each with a thread to act on. */
final class Job implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  interface Part<T> {
    T play(Engine engine) throws Exception;
  }

  interface Act {
    void play(Engine engine) throws Exception;
  }

  final List<Engine> engines;
  private final ExecutorService threads;

  Job(int ranks) throws Exception {
    this(ranks, options -> options);
  }

  Job(int ranks, UnaryOperator<Options.Builder> options) throws Exception {
    Options.Builder defaults =
        Options.builder().memoryLimit(32 << 20).timeout(PATIENCE).peerTimeout(PATIENCE);
    engines = Engine.startLocal(ranks, options.apply(defaults).build());
    threads = Executors.newFixedThreadPool(ranks);
  }

  Engine rank(int rank) {
    return engines.get(rank);
  }

  /** Runs a part on all ranks at once, and returns the results in order of rank. */
  <T> List<T> gather(Part<T> part) throws Exception {
    var ended = new ExecutorCompletionService<T>(threads);
    List<Future<T>> futures = new ArrayList<>();
    for (Engine engine : engines) {
      futures.add(
          ended.submit(
              () -> {
                try {
                  return part.play(engine);
                } catch (Exception | AssertionError e) {
                  throw new AssertionError("rank " + engine.rank() + ": " + e, e);
                }
              }));
    }
    for (int left = futures.size(); left > 0; left--) {
      ended.take().get(); // the first to fail is the cause, and the others wait for it
    }
    List<T> results = new ArrayList<>();
    for (Future<T> future : futures) {
      results.add(future.get());
    }
    return results;
  }

  void run(Act act) throws Exception {
    gather(
        engine -> {
          act.play(engine);
          return null;
        });
  }

  /** Returns a chunk whose bytes follow from its seed, which is also its metadata. */
  static Chunk chunk(Engine engine, int seed, int size) throws InterruptedException {
    byte[] metadata = ByteBuffer.allocate(Integer.BYTES).putInt(seed).array();
    return Chunk.of(metadata, engine.bufferResource().copyOf(bytes(seed, size)));
  }

  /** Returns the seed of a chunk, after checking every byte. */
  static int seedOf(Chunk chunk) {
    int seed = ByteBuffer.wrap(chunk.metadata()).getInt();
    byte[] payload = chunk.payload().toByteArray();
    if (!Arrays.equals(payload, bytes(seed, payload.length))) {
      throw new AssertionError("wrong bytes in chunk " + seed);
    }
    return seed;
  }

  static byte[] bytes(int seed, int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  static long outstanding(Engine engine) {
    return engine.bufferResource().usage().outstandingBytes();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    engines.forEach(Engine::close);
  }
}

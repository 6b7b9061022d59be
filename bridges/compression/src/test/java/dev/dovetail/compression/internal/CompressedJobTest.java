package dev.dovetail.compression.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.testing.Certificate;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressedJobTest {
  @TempDir Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Engine> engines = new ArrayList<>();

  @AfterEach
  void close() {
    engines.forEach(Engine::close);
    threads.shutdownNow();
  }

  @ParameterizedTest
  @CsvSource({"lz4, false", "zstd, false", "zstd, true"})
  void theWireShrinksAndThePayloadFiguresDoNot(String codec, boolean tls) throws Exception {
    Map<String, String> variables = tls ? Certificate.create(folder, "job").variables() : Map.of();
    engines.addAll(Engine.startLocal(3, options(codec).fromEnvironment(variables).build()));

    long payload = exchange(true);

    for (Engine engine : engines) {
      Snapshot window = engine.statistics().snapshot();
      assertThat(window.get("shuffle-payload-send").sum()).isEqualTo(2 * payload);
      assertThat(window.get("shuffle-payload-recv").sum()).isEqualTo(2 * payload);
      assertThat(window.series("compression-input").keySet())
          .containsExactly(Labels.of("codec", codec));
      assertThat(window.get("compression-input").sum()).isCloseTo(2 * payload, withinPercentage(2));
      assertThat(window.get("wire-send").sum())
          .isBetween(window.get("compression-output").sum(), payload);
      assertThat(window.get("compression-time").sum()).isPositive();
      assertThat(window.get("decompression-time").sum()).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"lz4", "zstd"})
  void bytesThatDoNotShrinkAreSentAsTheyAre(String codec) throws Exception {
    engines.addAll(Engine.startLocal(2, options(codec).build()));

    long payload = exchange(false);

    assertThat(engines.get(0).statistics().snapshot().get("wire-send").sum())
        .isCloseTo(payload, withinPercentage(1));
  }

  @Test
  void eachSenderChoosesItsCodecAndARankWithoutCompressionStillJoins() throws Exception {
    start(
        options("lz4"),
        options("zstd").memoryLimit(8 << 20).maxChunkSize(512 << 10),
        options("off"));

    exchange(true);

    assertThat(engines.get(0).statistics().snapshot().series("decompression-time").keySet())
        .containsExactly(Labels.of("codec", "zstd"));
    assertThat(engines.get(2).statistics().snapshot().find("decompression-time")).isEmpty();
  }

  @Test
  void theBuffersCountInTheBudget() throws Exception {
    engines.addAll(Engine.startLocal(2, options("off").build()));
    engines.addAll(Engine.startLocal(2, options("auto").build()));

    await()
        .untilAsserted(
            () -> assertThat(reserved(2) - reserved(0)).isBetween(600L << 10, 768L << 10));
  }

  private long reserved(int engine) {
    return engines.get(engine).bufferResource().usage().reservedBytes();
  }

  private static Options.Builder options(String mode) {
    return Options.builder().memoryLimit(64 << 20).compression(mode);
  }

  private void start(Options.Builder... options) throws Exception {
    Rendezvous place = Rendezvous.inMemory();
    List<Callable<Engine>> starts = new ArrayList<>();
    for (Options.Builder own : options) {
      Engine.Builder builder =
          Engine.builder()
              .statistics(Statistics.create())
              .rank(starts.size(), options.length)
              .rendezvous(place)
              .options(own.build());
      starts.add(builder::start);
    }
    for (Future<Engine> started : threads.invokeAll(starts)) {
      engines.add(started.get());
    }
  }

  /** Sends every rank the same chunks and checks what arrives; returns their bytes. */
  private long exchange(boolean text) throws Exception {
    SplittableRandom random = new SplittableRandom(3);
    List<byte[]> chunks = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      byte[] bytes = new byte[random.nextInt(1 << (i % 20))];
      random.nextBytes(bytes);
      for (int at = 0; text && at < bytes.length; at++) {
        bytes[at] = at % 16 == 0 ? bytes[at] : (byte) (at % 16);
      }
      chunks.add(bytes);
    }
    List<Callable<Object>> ranks = new ArrayList<>();
    engines.forEach(engine -> ranks.add(() -> exchange(engine, chunks)));
    for (Future<Object> rank : threads.invokeAll(ranks)) {
      rank.get();
    }
    return chunks.stream().mapToLong(bytes -> bytes.length).sum();
  }

  private static Object exchange(Engine engine, List<byte[]> chunks) throws InterruptedException {
    int[] next = new int[engine.ranks()];
    try (Shuffler shuffler = engine.context().shuffler("all", engine.ranks())) {
      for (byte[] bytes : chunks) {
        for (int to = 0; to < engine.ranks(); to++) {
          shuffler.insert(to, Chunk.of(engine.bufferResource().copyOf(bytes)));
        }
      }
      shuffler.finish().await();
      shuffler.extract(
          engine.rank(),
          chunk ->
              assertThat(chunk.payload().toByteArray())
                  .isEqualTo(chunks.get(next[chunk.source()]++)));
    }
    return assertThat(next).containsOnly(chunks.size());
  }
}

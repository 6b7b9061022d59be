package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Java25;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that spills, with users' callbacks that throw and on JVMs that restrict Unsafe. */
class MemoryEmbeddingTest {
  private static final int CHUNKS = 100;

  @TempDir Path folder;

  @Test
  void throwingSpillablesAndReleaseCallbacksFailNoRank() throws Exception {
    AtomicInteger spillables = new AtomicInteger();
    AtomicInteger releases = new AtomicInteger();
    try (Job job = job(folder)) {
      for (Engine engine : job.engines) {
        engine
            .bufferResource()
            .register(
                wanted -> {
                  throw new IOException("spillable " + spillables.incrementAndGet());
                },
                1);
        Runnable onRelease =
            () -> {
              throw new AssertionError("release " + releases.incrementAndGet());
            };
        engine.bufferResource().wrap(ByteBuffer.allocateDirect(8), onRelease).close();
      }
      job.run(MemoryEmbeddingTest::shuffleThroughDisk);
      job.run(engine -> engine.context().barrier("after").await(PATIENCE));
    }
    assertThat(spillables).hasPositiveValue();
    assertThat(releases).hasValue(2);
  }

  @Test
  void onJava25AJobSpillsResetsAndClosesWithUnsafeDenied() throws Exception {
    List<String> deny = List.of("--sun-misc-unsafe-memory-access=deny");
    assertThat(Java25.run(deny, getClass(), folder.toString())).containsExactly("closed");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void onJava25AJobPrintsNoWarningWithoutAFlag() throws Exception {
    assertThat(Java25.run(List.of(), getClass(), folder.toString())).containsExactly("closed");
  }

  public static void main(String[] arguments) throws Exception {
    Logger.getLogger("").setLevel(Level.WARNING);
    try (Job job = job(Path.of(arguments[0]))) {
      job.run(MemoryEmbeddingTest::shuffleThroughDisk);
      job.run(Engine::reset);
      job.run(MemoryEmbeddingTest::shuffleThroughDisk);
    }
    System.out.println("closed");
  }

  private static Job job(Path folder) throws Exception {
    return new Job(2, options -> options.memoryLimit(2 << 20).spillDirectory(folder));
  }

  private static void shuffleThroughDisk(Engine engine) throws Exception {
    List<Integer> seeds = new ArrayList<>();
    try (Shuffler shuffler = engine.context().shuffler("s", 2)) {
      for (int i = 0; i < CHUNKS; i++) {
        shuffler.insert(1 - engine.rank(), Job.chunk(engine, i, 1000 * i));
      }
      shuffler.finish().await(PATIENCE);
      shuffler.extract(engine.rank(), chunk -> seeds.add(Job.seedOf(chunk)));
    }
    assertThat(seeds).isEqualTo(IntStream.range(0, CHUNKS).boxed().toList());
    assertThat(engine.bufferResource().usage().spilledBytes()).isPositive();
  }
}

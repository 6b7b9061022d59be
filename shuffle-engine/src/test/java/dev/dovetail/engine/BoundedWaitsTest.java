package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.internal.loop.LoopDriver;
import dev.dovetail.profile.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A wait that ends early leaves nothing behind, and nothing makes a bounded wait longer. */
class BoundedWaitsTest {
  private static final Duration SHORT = Duration.ofSeconds(2);

  @Test
  void aReceiveThatTimedOutLeavesTheNextMessageToTheNextReceive() throws Exception {
    try (Job job = new Job(1, options -> options.timeout(SHORT))) {
      Engine engine = job.rank(0);
      Work<Chunk> first = engine.communicator().receive(0, 7);

      assertThatThrownBy(first::await).hasMessageContaining("has not sent it");
      engine.communicator().send(0, 7, Job.chunk(engine, 3, 100_000)).await();

      assertThat(FailureTest.failureOf(first).kind()).isEqualTo(Failure.Kind.TIMEOUT);
      try (Chunk message = engine.communicator().receive(0, 7).await(PATIENCE)) {
        assertThat(Job.seedOf(message)).isEqualTo(3);
      }
      assertThat(Job.outstanding(engine)).isZero();
    }
  }

  @Test
  void aReceiveTimesOutAlsoWhileTheLoopIsHeldUp() throws Exception {
    try (Job job = new Job(1, options -> options.timeout(SHORT))) {
      Engine engine = job.rank(0);
      CompletableFuture<Void> release = holdLoop(engine);
      Work<Chunk> first = engine.communicator().receive(0, 7);
      engine.communicator().send(0, 7, Job.chunk(engine, 3, 10));

      assertThatThrownBy(first::await).hasMessageContaining("held up");
      release.complete(null);

      try (Chunk message = engine.communicator().receive(0, 7).await(PATIENCE)) {
        assertThat(Job.seedOf(message)).isEqualTo(3);
      }
    }
  }

  @Test
  void aCancelEndsTheWaitsOfThatShuffleForMemory() throws Exception {
    try (Job job = new Job(1);
        Shuffler shuffler = job.rank(0).context().shuffler("s", 1);
        Reservation most = job.rank(0).bufferResource().reserve(20 << 20, PATIENCE)) {
      FutureTask<Buffer> waiter = startWaiting(() -> shuffler.allocate((int) most.size()));

      shuffler.cancel("the query was killed");

      assertThatThrownBy(waiter::get)
          .cause()
          .isInstanceOf(DovetailException.class)
          .hasMessageContaining("was killed");
    }
  }

  @Test
  void aFullCommandRingRefusesATryAndLetsAnInsertBeInterrupted() throws Exception {
    try (Job job = new Job(1);
        Shuffler shuffler = job.rank(0).context().shuffler("s", 1)) {
      Engine engine = job.rank(0);
      CompletableFuture<Void> release = holdLoop(engine);
      int accepted = 0;
      Chunk next = Job.chunk(engine, 0, 10);
      try {
        while (shuffler.tryInsert(0, next)) {
          next = Job.chunk(engine, ++accepted, 10);
        }
        assertThat(shuffler.tryInsert(0, next, Duration.ofMillis(20))).isFalse();
        Chunk lost = Job.chunk(engine, -1, 10);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> shuffler.insert(0, lost)).isInstanceOf(InterruptedException.class);
      } finally {
        release.complete(null);
      }

      shuffler.insert(0, next);
      shuffler.finish().await(PATIENCE);
      List<Integer> seeds = new ArrayList<>();
      shuffler.extract(0, chunk -> seeds.add(Job.seedOf(chunk)));
      assertThat(seeds).isEqualTo(IntStream.rangeClosed(0, accepted).boxed().toList());
      MemoryUsage usage = engine.bufferResource().usage();
      assertThat(usage.usedBytes() + usage.reservedBytes()).isZero();
    }
  }

  @Test
  void interruptsDoNotRestartAnUninterruptibleWait() throws Exception {
    try (Job job = new Job(1)) {
      LoopDriver driver = job.rank(0).threads.driver;
      FutureTask<Boolean> wait =
          new FutureTask<>(() -> driver.awaitUninterruptibly(() -> false, 1_000_000_000));
      Thread waiter = new Thread(wait);
      waiter.start();

      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(10))
          .until(
              () -> {
                waiter.interrupt();
                return wait.isDone();
              });

      assertThat(wait.get()).isFalse();
    }
  }

  /** Keeps the progress thread inside a function until the result is completed. */
  private static CompletableFuture<Void> holdLoop(Engine engine) {
    CompletableFuture<Void> held = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    engine
        .progressThread()
        .add(
            "hold",
            () -> {
              held.complete(null);
              release.join();
              return ProgressFunction.Progress.DONE;
            });
    held.join();
    return release;
  }

  private static <T> FutureTask<T> startWaiting(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread thread = new Thread(task);
    thread.start();
    await().atMost(PATIENCE).until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    return task;
  }
}

package dev.dovetail.engine;

import static dev.dovetail.engine.Steps.send;
import static dev.dovetail.engine.Steps.shuffle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.Reservation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class QueryMemoryTest {
  @Test
  void aQueryOverItsLimitSpillsItsOwnChunksAlone() throws Exception {
    try (Job job = new Job(2)) {
      job.run(
          engine -> {
            try (Query free = engine.context().query("free");
                Query limited = engine.context().query("limited", 1 << 20);
                Shuffler kept = send(free.context(), 16, 64 << 10)) {
              try (Shuffler rows = send(limited.context(), 64, 64 << 10)) {
                // Chunks that arrive past the limit are spilled by another thread.
                await()
                    .until(
                        () -> limited.context().bufferResource().usage().spilledBytes() > 4 << 20);
                List<Integer> sizes = new ArrayList<>();
                rows.extract(engine.rank(), chunk -> sizes.add(chunk.payload().size()));
                assertThat(sizes).hasSize(128).containsOnly(64 << 10);
              }

              assertThat(kept.partitions()).isEqualTo(2);
              assertThat(free.context().bufferResource().usage().spilledBytes()).isZero();
              MemoryUsage usage = limited.context().bufferResource().usage();
              assertThat(usage.spilledBytes())
                  .isGreaterThan(4 << 20)
                  .isEqualTo(engine.bufferResource().usage().spilledBytes());
              assertThat(limited.snapshot().get("copy-host-to-disk").sum())
                  .isEqualTo(usage.spilledBytes());
              await()
                  .until(() -> limited.context().bufferResource().usage().outstandingBytes() == 0);
            }
          });
    }
  }

  @Test
  void theLimitHoldsForBuffersAndReservationsAndHoldsUpNoOtherQuery() throws Exception {
    try (Job job = new Job(1);
        Query query = job.rank(0).context().query("q", 1 << 20)) {
      BufferResource buffers = query.context().bufferResource();
      assertThatThrownBy(() -> buffers.allocate(2 << 20))
          .hasMessageContaining("never fit the query's memory limit of 1 MiB");
      try (Reservation all = buffers.reserve(1 << 20, Duration.ZERO);
          Buffer part = all.allocate(1 << 10)) {
        assertThat(buffers.usage())
            .isEqualTo(
                new MemoryUsage(1 << 20, part.size(), (1 << 20) - 1024, 1 << 20, 0, 1 << 20));
        assertThat(buffers.tryAllocate(1)).isNull();
        assertThat(buffers.tryReserve(300).shortfall()).isEqualTo(300);
        assertThatThrownBy(() -> buffers.allocate(1, Duration.ofMillis(20)))
            .hasMessageContaining("the query holds 1 MiB of its limit of 1 MiB");
        assertThat(query.snapshot().get("memory-wait").sum()).isPositive();

        FutureTask<Buffer> waiting = waitFor(() -> buffers.allocate(1));
        job.rank(0).bufferResource().allocate(1, Duration.ZERO).close();
        query.abort(new IllegalStateException("enough"));
        assertThatThrownBy(waiting::get).hasCauseInstanceOf(DovetailException.class);
      }
      assertThat(buffers.usage().outstandingBytes()).isZero();
    }
  }

  @Test
  void aLargeReservationThatWaitsHoldsUpNoSmallShuffleOfAnotherQuery() throws Exception {
    try (Job job = new Job(2);
        Query large = job.rank(0).context().query("large")) {
      Reservation held = job.rank(0).bufferResource().reserve(12 << 20, Duration.ZERO);
      FutureTask<Reservation> waiting =
          waitFor(() -> large.context().bufferResource().reserve(12 << 20, Job.PATIENCE));

      job.run(
          engine -> {
            try (Query small = engine.context().query("small")) {
              shuffle(small.context(), 1, 1024);
            }
          });

      assertThat(waiting).isNotDone();
      assertThat(large.context().bufferResource().tryAllocate(1))
          .as("its own query's order")
          .isNull();
      held.close();
      waiting.get().close();
    }
  }

  private static <T> FutureTask<T> waitFor(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread thread = new Thread(task);
    thread.start();
    await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    return task;
  }
}

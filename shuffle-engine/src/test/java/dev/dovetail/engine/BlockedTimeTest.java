package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class BlockedTimeTest {
  private static final Duration WAIT = Duration.ofMillis(50);

  private static Duration blocked(Statistics statistics, String cause) {
    var series = statistics.lifetime().series("thread-blocked");
    return Duration.ofNanos(Objects.requireNonNull(series.get(Labels.of("cause", cause))).sum());
  }

  @Test
  void aWaitForAMessageAGatheringOrAResetIsTimedUnderItsCause() throws Exception {
    try (Job job = new Job(2)) {
      Engine engine = job.rank(0);
      assertTimed(engine, "message", engine.communicator().receive(1, 7));
      assertTimed(engine, "gather", engine.context().gatherStatistics(false));
      assertTimed(engine, "reset", engine.resetAsync(engine.options()));
    }
  }

  private static void assertTimed(Engine engine, String cause, Work<?> unanswered) {
    assertThat(blocked(engine.statistics(), cause)).isZero();
    assertThatThrownBy(() -> unanswered.await(WAIT)).isInstanceOf(TimeoutException.class);
    assertThat(blocked(engine.statistics(), cause)).isGreaterThanOrEqualTo(WAIT);
  }

  @Test
  void theWaitForARankThatNeverConnectsIsTimed() {
    Statistics statistics = Statistics.create();
    Engine.Builder alone =
        Engine.builder()
            .statistics(statistics)
            .options(Options.builder().startTimeout(WAIT).build())
            .rendezvous(Rendezvous.inMemory())
            .rank(0, 2);

    assertThatThrownBy(alone::start).isInstanceOf(IOException.class);
    assertThat(blocked(statistics, "connect")).isGreaterThanOrEqualTo(WAIT);
  }

  @Test
  void theWaitToConnectShowsWhileItLasts() throws Exception {
    Statistics statistics = Statistics.create();
    Engine.Builder alone =
        Engine.builder().statistics(statistics).rendezvous(Rendezvous.inMemory()).rank(0, 2);
    FutureTask<Engine> start = new FutureTask<>(alone::start);
    Thread starter = new Thread(start);
    starter.start();

    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> blocked(statistics, "connect").compareTo(WAIT) > 0);

    assertThat(start.isDone()).isFalse();
    starter.interrupt();
    starter.join();
  }

  @Test
  void aWaitForRoomInTheCommandQueueIsTimed() throws Exception {
    try (Job job = new Job(1)) {
      Engine engine = job.rank(0);
      var held = new CompletableFuture<Boolean>();
      var released = new CompletableFuture<Boolean>();
      engine.threads.tasks.execute(
          () -> {
            held.complete(true);
            released.join();
          });
      held.join();
      Thread user =
          new Thread(
              () -> {
                for (int tag = 0; tag < 3000; tag++) {
                  var unused = engine.communicator().receive(0, tag);
                }
              });
      user.start();
      try {
        await().atMost(PATIENCE).until(() -> user.getState() == Thread.State.TIMED_WAITING);
      } finally {
        released.complete(true);
      }
      user.join();

      assertThat(blocked(engine.statistics(), "command-queue")).isPositive();
    }
  }
}

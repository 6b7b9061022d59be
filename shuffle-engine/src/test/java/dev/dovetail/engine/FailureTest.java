package dev.dovetail.engine;

import static dev.dovetail.engine.Job.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.ProgressFunction.Progress;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.Failure.Kind;
import dev.dovetail.profile.RunReport;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.stats.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailureTest {
  private static final Duration SHORT = Duration.ofMillis(1500);

  @Test
  void aCancelReachesEveryRankAndSparesOtherOperations() throws Exception {
    try (Job job = new Job(3)) {
      List<Failure> failures =
          job.gather(
              engine -> {
                try (Shuffler doomed = engine.context().shuffler("doomed", 3)) {
                  doomed.insert((engine.rank() + 1) % 3, Job.chunk(engine, 1, 500_000));
                  engine.context().barrier("inserted").await();
                  Work<Void> other = engine.context().barrier("other");
                  if (engine.rank() > 0) {
                    doomed.cancel("query " + engine.rank() + " was killed");
                  }
                  Failure failure = failureOf(doomed.finish());
                  assertThat(Job.outstanding(engine)).isZero();
                  other.await();
                  assertThat(engine.failure()).isEmpty();
                  return failure;
                }
              });
      assertAllAre(failures, Kind.CANCELLED, failures.get(0).rank(), "was killed");
    }
  }

  @Test
  void anAbortReachesEveryRankAndAResetMendsIt(@TempDir Path dumps) throws Exception {
    try (Job job = new Job(3, options -> options.dumpDirectory(dumps))) {
      job.rank(1).abort(new OutOfMemoryError("Java heap space"));
      List<Failure> failures = job.gather(engine -> failureOf(engine.context().barrier("next")));
      assertAllAre(failures, Kind.ABORTED, OptionalInt.of(1), "OutOfMemoryError");
      assertThat(job.rank(2).failure()).contains(failures.get(0));
      await().ignoreExceptions().until(() -> RunReport.read(dumps).ranks().size() == 3);
      assertThat(RunReport.read(dumps).error()).contains(failures.get(0));

      job.run(
          engine -> {
            engine.reset();
            engine.context().barrier("next").await();
            engine.bufferResource().allocate(100).close();
            assertThat(engine.failure()).isEmpty();
          });
    }
  }

  @Test
  void theRankThatCallsAnotherOperationIsNamedByAll() throws Exception {
    try (Job job = new Job(3)) {
      job.run(engine -> engine.context().barrier("together").await());
      List<Work<Void>> works =
          List.of(
              job.rank(0).context().shuffler("x", 8).finish(),
              job.rank(1).context().shuffler("x", 4).finish(),
              job.rank(2).context().shuffler("x", 4).finish());
      List<Failure> failures = job.gather(engine -> failureOf(works.get(engine.rank())));
      assertAllAre(failures, Kind.MISMATCH, OptionalInt.of(0), "shuffle of 8 partitions");
    }
  }

  @Test
  void everyKindOfDisagreementSaysHow() throws Exception {
    try (Job job = new Job(2)) {
      job.run(
          engine -> {
            Context context = engine.context();
            int rank = engine.rank();
            Ownership owners = rank == 0 ? Ownership.roundRobin() : Ownership.contiguous();
            assertThat(failureOf(context.shuffler("a", 4, owners).finish()).text())
                .contains("round-robin", "contiguous");
            assertThat(failureOf(context.broadcast("b", rank, new byte[1])).text())
                .contains("root 0", "root 1");
            assertThat(failureOf(context.allReduce("c", new long[rank + 1], Reduction.SUM)).text())
                .contains("1 longs", "2 longs");
            Work<?> mixed = rank == 0 ? context.barrier("d") : context.allGather("d", new byte[1]);
            assertThat(failureOf(mixed).text()).contains("barrier", "allgather");
            assertThat(
                    failureOf(context.sparseAllToAll("e", Set.of(1 - rank), Set.of()).finish())
                        .text())
                .contains("does not list it as a destination");
          });
    }
  }

  @Test
  void ranksThatWaitInACircleBlameTheOneThatStrayed() throws Exception {
    try (Job job = new Job(3, options -> options.timeout(SHORT))) {
      List<Failure> failures =
          job.gather(engine -> failureOf(engine.context().barrier(engine.rank() == 2 ? "b" : "a")));
      assertThat(failures).extracting(Failure::rank).containsOnly(OptionalInt.of(2));
    }
  }

  @Test
  void theCulpritOfAStallIsToldFromItsVictims() throws Exception {
    try (Job job = new Job(3, options -> options.timeout(SHORT))) {
      // Rank 0 waits only for rank 1, which waits only for rank 2, which does nothing.
      Work<Void> far = job.rank(0).context().sparseAllToAll("y", Set.of(1), Set.of()).finish();
      job.rank(1).context().sparseAllToAll("x", Set.of(2), Set.of()).finish();
      Failure failure = failureOf(far);
      assertThat(failure.kind()).isEqualTo(Kind.TIMEOUT);
      assertThat(failure.rank()).hasValue(2);
      assertThat(failure.text()).contains("made no progress", "rank 1", "has not started it");
    }
  }

  @Test
  void aVictimThatTimedOutAMomentEarlierIsStillNotBlamed() throws Exception {
    try (Job job = new Job(3, options -> options.timeout(SHORT))) {
      job.rank(1).context().sparseAllToAll("x", Set.of(2), Set.of()).finish();
      Thread.sleep(300); // longer than a heartbeat's interval
      Work<Void> far = job.rank(0).context().sparseAllToAll("y", Set.of(1), Set.of()).finish();
      Failure failure = failureOf(far);
      assertThat(failure.rank()).as(failure.text()).hasValue(2);
    }
  }

  @Test
  void aFrozenRankIsNamedByAllButARankBusyInItsOwnCodeIsNot() throws Exception {
    CountDownLatch thaw = new CountDownLatch(1);
    try (Job job = new Job(3, options -> options.peerTimeout(SHORT))) {
      Work<Void> patient = job.rank(0).context().barrier("slow");
      assertThatThrownBy(() -> patient.await(SHORT.plusMillis(500)))
          .hasMessageContaining("not started");
      job.rank(1).progressThread().add("freeze", () -> blockUntil(thaw));
      List<Failure> failures =
          List.of(failureOf(patient), failureOf(job.rank(2).context().barrier("slow")));
      thaw.countDown();
      assertAllAre(failures, Kind.PEER_LOST, OptionalInt.of(1), "silent");
    }
  }

  @Test
  void survivorsOfADeathStartAgainOnTheSameStatistics() throws Exception {
    try (Job job = new Job(3)) {
      job.run(engine -> engine.context().allGather("before", new byte[10]).await());
      Engine victim = job.rank(1);
      victim.threads.tasks.execute(() -> victim.protocol.links.all().forEach(Link::close));
      List<Engine> survivors = List.of(job.rank(0), job.rank(2));
      List<Failure> failures =
          survivors.stream().map(e -> failureOf(e.context().barrier("b"))).toList();
      assertAllAre(failures, Kind.PEER_LOST, OptionalInt.of(1), "died");
      assertThatThrownBy(job.rank(0)::reset).hasMessageContaining("rank 1");
      survivors.forEach(Engine::close);

      Rendezvous place = Rendezvous.inMemory();
      FutureTask<Long> second = new FutureTask<>(() -> carryOn(survivors.get(1), 1, place));
      new Thread(second).start();
      assertThat(carryOn(survivors.get(0), 0, place)).isEqualTo(30);
      assertThat(second.get()).isEqualTo(30);
      assertThat(job.rank(2).statistics().lifetime().get("peers-lost").sum()).isEqualTo(1);
    }
  }

  @Test
  void aRankThatClosesEarlyIsNamedAndAClosedEngineRefusesWork() throws Exception {
    try (Job job = new Job(2)) {
      Work<Chunk> receive = job.rank(0).communicator().receive(1, 0);
      Work<Void> own = job.rank(1).context().barrier("own");
      job.rank(1).close();
      List<Failure> failures =
          List.of(
              failureOf(receive),
              failureOf(own),
              failureOf(job.rank(0).context().barrier("b")),
              failureOf(job.rank(1).context().barrier("b")));
      assertAllAre(failures, Kind.CLOSED, OptionalInt.of(1), "closed its engine");
      assertThat(job.rank(1).report().failure()).isEmpty();
    }
  }

  @Test
  void aProgressFunctionThatThrowsFailsEveryWaiterAndAStallIsCountedByName() throws Exception {
    try (Job job = new Job(2)) {
      CompletableFuture<Void> waiter =
          job.rank(0).context().barrier("b").stage().toCompletableFuture();
      ProgressThread thread = job.rank(1).progressThread();
      thread.add("slow", () -> blockFor(new CountDownLatch(1), 80));
      thread.add(
          "broken",
          () -> {
            throw new StackOverflowError();
          });
      assertThatThrownBy(() -> waiter.get(60, TimeUnit.SECONDS))
          .cause()
          .isInstanceOf(DovetailException.class)
          .hasMessageContainingAll("\"broken\"", "rank 1", "StackOverflowError");
      assertThat(job.rank(1).statistics().snapshot().series("event-loop-stalls").keySet())
          .anyMatch(labels -> labels.asMap().containsValue("slow"));
    }
  }

  @Test
  void whenTheLoopItselfDiesEveryWaiterOnEveryRankFailsWithTheCause() throws Exception {
    try (Job job = new Job(2)) {
      List<Work<Void>> works =
          List.of(job.rank(0).context().barrier("a"), job.rank(1).context().barrier("b"));
      job.rank(1)
          .threads
          .tasks
          .execute(
              () -> {
                throw new OutOfMemoryError("Direct buffer memory");
              });
      List<Failure> failures = works.stream().map(FailureTest::failureOf).toList();
      assertAllAre(failures, Kind.INTERNAL, OptionalInt.of(1), "Direct buffer memory");
      assertThat(job.rank(1).report().lifetime().get("operations").sum()).isEqualTo(1);
    }
  }

  @Test
  void aCrashInTheMiddleOfAResetFailsItsWaitersOnEveryRank() throws Exception {
    try (Job job = new Job(2)) {
      Engine engine = job.rank(0);
      Work<Chunk> receive = engine.communicator().receive(1, 0);
      // The ledger refuses this budget, which the public API would have refused sooner.
      Budget broken = new Budget(1, 1024, 8192, 1, 0);

      Work<Snapshot> reset = engine.beginReset(engine.options(), broken, Optional.empty());

      assertThat(failureOf(reset).kind()).isEqualTo(Kind.INTERNAL);
      assertThat(receive.isDone()).isTrue();
      assertThat(failureOf(engine.resetAsync(engine.options())).kind()).isEqualTo(Kind.INTERNAL);
      assertThat(failureOf(job.rank(1).resetAsync(engine.options())).rank()).hasValue(0);
    }
  }

  private static long carryOn(Engine old, int rank, Rendezvous place) throws Exception {
    Engine.Builder builder = Engine.builder().statistics(old.statistics()).options(old.options());
    try (Engine engine = builder.rank(rank, 2).rendezvous(place).start()) {
      engine.context().allGather("after", new byte[10]).await();
      return engine.statistics().lifetime().get("allgather-payload-send").sum();
    }
  }

  private static Progress blockUntil(CountDownLatch latch) {
    return blockFor(latch, PATIENCE.toMillis());
  }

  private static Progress blockFor(CountDownLatch latch, long millis) {
    try {
      latch.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Progress.DONE;
  }

  static Failure failureOf(Work<?> work) {
    DovetailException thrown =
        catchThrowableOfType(DovetailException.class, () -> work.await(PATIENCE));
    assertThat(thrown).as("the failure of the work").isNotNull();
    return thrown.failure();
  }

  static void assertAllAre(List<Failure> failures, Kind kind, OptionalInt rank, String words) {
    assertThat(failures).containsOnly(new Failure(kind, rank, failures.get(0).text()));
    assertThat(failures.get(0).text()).contains(words);
  }
}

package dev.dovetail.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.Reservation;
import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.ProgressFunction;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.channel.credit.Budget;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.RankReport;
import dev.dovetail.simulation.world.Cluster;
import dev.dovetail.simulation.world.Socket;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.Catalogue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Orders of events that once went wrong, staged so that they do not depend on a lucky seed. */
class RaceTest {
  private static final long MOMENT = 100 * World.MILLISECOND;

  @Test
  void anOperationOpenedWhileRanksAgreeOnAFailureEndsWithIt() {
    try (Cluster cluster = new Cluster(0, 3)) {
      cluster.engine(1).context().barrier("b");
      cluster.world.settle();
      cluster.machines.get(2).freeze(5 * MOMENT);
      giveUp(cluster.engine(1));
      cluster.world.pass(MOMENT);
      Work<Void> late = cluster.engine(0).context().barrier("b");
      assertThat(failureOf(cluster, late).kind()).isEqualTo(Failure.Kind.ABORTED);
    }
  }

  @Test
  void aRankThatResetsAfterAFailureIsNotBlamedByOneThatHasYetToHearTheCause() {
    try (Cluster cluster = new Cluster(0, 3)) {
      Work<Void> waiting = cluster.engine(2).context().barrier("b");
      cluster.world.settle();
      cluster.machines.get(2).sockets.to(1).stall(50 * MOMENT);
      giveUp(cluster.engine(1));
      cluster.world.runUntil(() -> cluster.engine(0).failure().isPresent());

      cluster.engine(0).resetAsync(Cluster.OPTIONS);

      assertThat(failureOf(cluster, waiting).rank()).hasValue(1);
    }
  }

  @Test
  void messagesBegunWhileRanksAgreeOnAFailureEndWithTheAgreedOne() throws InterruptedException {
    try (Cluster cluster = new Cluster(0, 3)) {
      cluster.machines.get(2).freeze(5 * MOMENT);
      giveUp(cluster.engine(1));

      cluster.world.pass(2 * MOMENT);

      Engine engine = cluster.engine(1);
      Work<Void> send = engine.communicator().send(0, 0, chunk(engine, 1));
      Work<Chunk> receive = engine.communicator().receive(0, 0);
      cluster.world.pass(MOMENT);
      // The loss of a rank is graver than the abort that is being agreed, and takes its place.
      cluster.machines.get(2).sockets.all().forEach(Socket::sever);
      assertThat(List.of(failureOf(cluster, send), failureOf(cluster, receive)))
          .containsOnly(failureOf(cluster, engine.context().barrier("b")));
    }
  }

  @Test
  void aPeerThatResetsAgainDoesNotChangeThisEpochsLargestChunk() {
    Options smaller = Cluster.OPTIONS.toBuilder().maxChunkSize(300).build();
    inManyOrders(
        3,
        cluster -> {
          List<Work<Snapshot>> resets = resetAll(cluster);
          cluster.await(resets.get(0));
          cluster.engine(0).resetAsync(smaller);
          cluster.await(resets.get(1));
          assertThat(cluster.engine(1).context().maxChunkBytes()).isEqualTo(32 << 10);
        });
  }

  @Test
  void aWaitForMemoryIsNotFailedByAResetThatIsOver() {
    inManyOrders(
        3,
        cluster -> {
          BufferResource buffers = cluster.engine(1).bufferResource();
          try (Reservation held = buffers.tryReserve(400 << 10)) {
            List<Work<Snapshot>> resets = resetAll(cluster);
            cluster.await(resets.get(0));
            giveUp(cluster.engine(0));
            cluster.await(resets.get(1));
            assertThatThrownBy(() -> buffers.reserve(held.size(), Duration.ofSeconds(10)))
                .hasMessageContaining("gave up");
          }
        });
  }

  @Test
  void aDiskThatFailsAsAResetBeginsDoesNotEndTheJob() {
    inManyOrders(
        2,
        cluster -> {
          Engine engine = cluster.engine(0);
          Shuffler shuffler = engine.context().shuffler("s", 1);
          for (int i = 0; i < 8; i++) {
            assertThat(shuffler.tryInsert(0, chunk(engine, 32 << 10))).isTrue();
          }
          cluster.world.settle();
          cluster.machines.get(0).disk.full = true;
          assertThat(engine.bufferResource().tryReserve(500 << 10).shortfall()).isPositive();
          resetAll(cluster).forEach(cluster::await);
          cluster.engines().stream()
              .map(one -> one.context().barrier("b"))
              .toList()
              .forEach(cluster::await);
        });
  }

  @Test
  void aRankWhoseBytesWereDamagedIsToldSoBeforeItsPeerLeaves() {
    inManyOrders(
        2,
        cluster -> {
          cluster.machines.get(0).sockets.to(1).corrupt(0);
          Work<Void> first = cluster.engine(0).context().barrier("first");
          failureOf(cluster, cluster.engine(1).context().barrier("other"));
          cluster.machines.get(0).freeze(MOMENT);
          // More than the loop reads in a turn, so that some is unread when it could close.
          cluster.machines.get(1).sockets.to(0).inject(new byte[1 << 20]);

          cluster.engine(1).close();
          assertThat(failureOf(cluster, first).kind()).isEqualTo(Failure.Kind.CORRUPT);
        });
  }

  @Test
  void whatIsSpilledToMakeRoomForPeersIsCountedAsSuch() throws InterruptedException {
    try (Cluster cluster = new Cluster(0, 2)) {
      Engine sender = cluster.engine(1);
      for (int i = 0; i < 64; i++) {
        cluster.await(sender.communicator().send(0, 0, chunk(sender, 32 << 10)));
      }
      Map<Labels, Summary> spills =
          cluster.engine(0).statistics().snapshot().series(Catalogue.COPY_HOST_TO_DISK.name());
      assertThat(spills.get(Labels.of("trigger", "receive")).sum()).isGreaterThan(1 << 20);
      assertThat(spills.get(Labels.of("trigger", "allocation")).sum()).isZero();
    }
  }

  @Test
  void theCreditOfManyPeersTakesNoMoreThanOneOfTheBudgetsEightFloors() {
    Budget budget = new Budget(0, 300, 8 << 10, 23, 0);
    Options smallest =
        Options.builder().maxChunkSize(300).memoryLimit(budget.smallestLimitFor(300)).build();
    try (Cluster cluster = new Cluster(0, 24, 24, smallest)) {
      cluster.world.settle();
      try (Reservation rest =
          cluster.engine(0).bufferResource().tryReserve(4 * budget.floorBytes())) {
        assertThat(rest.shortfall()).isZero();
      }
    }
  }

  @Test
  void aMessageThatIsBeingReloadedWhenTheEngineFailsIsLostForThatReason() {
    inManyOrders(
        2,
        cluster -> {
          Engine engine = cluster.engine(0);
          List<Work<Chunk>> receives = new ArrayList<>();
          try {
            Engine sender = cluster.engine(1);
            for (int i = 0; i < 64; i++) {
              cluster.await(sender.communicator().send(0, 0, chunk(sender, 32 << 10)));
            }
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
          cluster.machines.get(0).disk.corrupt = true;
          giveUp(engine);
          for (int i = 0; i < 24; i++) {
            receives.add(engine.communicator().receive(1, 0));
          }
          assertThat(receives)
              .extracting(receive -> failureOf(cluster, receive).kind())
              .isSubsetOf(Failure.Kind.ABORTED, Failure.Kind.DISK);
        });
  }

  @Test
  void nothingThatACallerStartsAfterItHasSeenADiskFailureSucceeds() {
    inManyOrders(
        2,
        cluster -> {
          Engine engine = cluster.engine(0);
          Shuffler shuffler = spilledShuffle(cluster);
          cluster.engine(1).context().barrier("next");
          cluster.world.settle();
          cluster.machines.get(0).disk.corrupt = true;

          assertThatThrownBy(() -> shuffler.extract(0, chunk -> {}))
              .hasMessageContaining("corrupt");
          Work<Void> barrier = engine.context().barrier("next");
          Work<Void> send = send(engine, 0, 1);

          assertThat(failureOf(cluster, barrier).kind()).isEqualTo(Failure.Kind.DISK);
          assertThat(failureOf(cluster, send).kind()).isEqualTo(Failure.Kind.DISK);
        });
  }

  @Test
  void nothingThatAProgressFunctionStartsAfterItsAbortSucceeds() {
    try (Cluster cluster = new Cluster(0, 2)) {
      Engine engine = cluster.engine(0);
      cluster.engine(1).context().barrier("next");
      cluster.world.settle();
      List<Work<Void>> started = new ArrayList<>();

      engine
          .progressThread()
          .add(
              "f",
              () -> {
                engine.abort(new IllegalStateException("it gave up"));
                started.add(engine.context().barrier("next"));
                return ProgressFunction.Progress.DONE;
              });
      cluster.world.settle();

      assertThat(failureOf(cluster, started.get(0)).kind()).isEqualTo(Failure.Kind.ABORTED);
    }
  }

  @Test
  void eachFailureLeavesItsOwnDumpWithItsWindowHoweverSoonAResetFollows(@TempDir Path folder)
      throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      Path dumps = folder.resolve("seed-" + seed);
      Options options = Cluster.OPTIONS.toBuilder().dumpDirectory(dumps).build();
      try (Cluster cluster = new Cluster(seed, 1)) {
        Engine engine = cluster.engine(0);
        cluster.await(engine.resetAsync(options));
        for (String reason : List.of("first", "second")) {
          engine.statistics().add(reason, Unit.COUNT, 7);
          List<Work<Snapshot>> resets = new ArrayList<>();
          engine
              .progressThread()
              .add(
                  "f",
                  () -> {
                    engine.abort(new IllegalStateException(reason));
                    resets.add(engine.resetAsync(options));
                    return ProgressFunction.Progress.DONE;
                  });
          cluster.world.settle();
          cluster.await(resets.get(0));
        }
      }

      List<String> reasons = new ArrayList<>();
      try (Stream<Path> files = Files.list(dumps)) {
        for (Path file : files.toList()) {
          RankReport dump = RankReport.read(file);
          String reason = dump.failure().orElseThrow().text().replaceAll(".*: ", "");
          assertThat(dump.window().get(reason).sum()).isEqualTo(7);
          reasons.add(reason);
        }
      }
      assertThat(reasons).containsExactlyInAnyOrder("first", "second");
    }
  }

  /** Returns rank 0's part in a finished shuffle, some of whose chunks are on its disk. */
  private static Shuffler spilledShuffle(Cluster cluster) {
    Engine engine = cluster.engine(0);
    Shuffler shuffler = engine.context().shuffler("s", 1);
    for (int i = 0; i < 8; i++) {
      assertThat(shuffler.tryInsert(0, chunk(engine, 32 << 10))).isTrue();
    }
    cluster.engine(1).context().shuffler("s", 1).finish();
    cluster.await(shuffler.finish());
    assertThat(engine.bufferResource().tryReserve(500 << 10).shortfall()).isPositive();
    cluster.world.settle();
    return shuffler;
  }

  private static Work<Void> send(Engine engine, int peer, int bytes) {
    try {
      return engine.communicator().send(peer, 0, chunk(engine, bytes));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void inManyOrders(int ranks, Consumer<Cluster> scenario) {
    for (int seed = 0; seed < 60; seed++) {
      try (Cluster cluster = new Cluster(seed, ranks)) {
        scenario.accept(cluster);
      }
    }
  }

  /** Aborts the engine, but does not wait as {@link Engine#abort} does. */
  private static void giveUp(Engine engine) {
    engine
        .progressThread()
        .add(
            "f",
            () -> {
              throw new IllegalStateException("it gave up");
            });
  }

  private static List<Work<Snapshot>> resetAll(Cluster cluster) {
    return cluster.engines().stream().map(engine -> engine.resetAsync(Cluster.OPTIONS)).toList();
  }

  private static Chunk chunk(Engine engine, int bytes) {
    return Chunk.of(engine.bufferResource().tryAllocate(bytes));
  }

  private static Failure failureOf(Cluster cluster, Work<?> work) {
    try {
      cluster.await(work);
    } catch (DovetailException e) {
      return e.failure();
    }
    throw new AssertionError("the work succeeded");
  }
}

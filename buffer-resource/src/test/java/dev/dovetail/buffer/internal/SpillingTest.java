package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.Buffer;
import dev.dovetail.buffer.MemoryException;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SpillingTest {
  private static final int KIB = 1024;
  private final World world = new World(16 * KIB, KIB);
  private final Memory memory = world.memory;
  private final Hoard hoard = new Hoard(world);

  @Test
  void aPassFreesTheDemandAndAnEighthOfTheLimit() throws Exception {
    hoard.fill(Tier.RECEIVE, 15, KIB);
    assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isFalse();
    assertThat(hoard.positions).isEmpty();
    world.runTasks();
    assertThat(hoard.triggers).containsExactly(Trigger.RECEIVE, Trigger.RECEIVE, Trigger.RECEIVE);
    assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isTrue();
  }

  @Test
  void nothingIsSpilledForDemandThatWasCleared() throws Exception {
    hoard.fill(Tier.RECEIVE, 15, KIB);
    assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isFalse();
    memory.clearDemand();
    world.runTasks();
    assertThat(hoard.positions).isEmpty();
  }

  @Test
  void spillingRecordsItsDirectionTriggerAndTime() throws Exception {
    hoard.fill(Tier.USER, 13, KIB);
    world.resource.headroom(KIB, Duration.ofSeconds(1));
    assertThat(memory.usage().reservedBytes()).isZero();
    hoard.fill(Tier.USER, 4, KIB).fill(Tier.SEND, 6, KIB);
    long position = hoard.positions.get(0);
    hoard.blocks.remove().release();
    memory
        .store()
        .read(position, memory.store().header(position), new byte[0], world.block(Tier.SEND, KIB));

    Snapshot snapshot = world.statistics.snapshot();
    for (String trigger : List.of("headroom", "allocation", "reload")) {
      Labels labels = Labels.of("trigger", trigger);
      assertThat(snapshot.series("copy-host-to-disk").get(labels).sum()).isEqualTo(3 * KIB);
      assertThat(snapshot.series("copy-host-to-disk-time").get(labels).sum()).isEqualTo(3000);
    }
    assertThat(snapshot.series("copy-disk-to-host").get(Labels.of("trigger", "headroom")).sum())
        .isEqualTo(KIB);
    assertThat(snapshot.get("copy-disk-to-host-time").sum()).isEqualTo(200);
    assertThat(snapshot.get("memory-wait").sum()).isEqualTo(memory.blockedNanos()).isPositive();
    assertThat(snapshot.get("spill-disk-used").sum()).isEqualTo(world.files.get(0).bytes.length);
    assertThat(memory.usage().spilledBytes()).isEqualTo(9 * KIB);
    assertThat(memory.spillNanos()).isEqualTo(9200);
  }

  @Test
  void theBudgetThatIsReportedAvoidsSpillingAndALesserOneDoesNot() throws Exception {
    hoard.fill(Tier.USER, 100, KIB).drop();
    long needed = world.statistics.snapshotAndClear().get("memory-budget-needed").max();
    assertThat(needed).isEqualTo(103 * KIB);
    for (long limit : List.of(needed, needed - 1)) {
      World again = new World(limit, KIB);
      assertThat(new Hoard(again).fill(Tier.USER, 100, KIB).positions.isEmpty())
          .isEqualTo(limit == needed);
    }
    hoard.fill(Tier.USER, 20, KIB).drop();
    assertThat(world.statistics.snapshot().get("memory-budget-needed").max()).isEqualTo(23 * KIB);
  }

  @Test
  void higherPrioritiesSpillFirstAndClosedRegistrationsNever() throws Exception {
    List<String> asked = new ArrayList<>();
    Buffer cached = world.resource.allocate(KIB);
    world.resource.register(wanted -> asked.add("low") ? 0 : 1, -1);
    world.resource.register(wanted -> asked.add("closed") ? 0 : 1, 9).close();
    world.resource.register(
        wanted -> {
          asked.add("high after " + hoard.positions.size());
          cached.close();
          return asked.size() == 1 ? KIB : 0;
        },
        5);
    hoard.fill(Tier.USER, 13, KIB);
    assertThat(asked).containsOnly("high after 0");
    assertThat(hoard.positions).hasSize(2);
    assertThat(world.statistics.snapshot().get("spillable-freed").sum()).isEqualTo(KIB);
  }

  @Test
  void aFailedTryStartsSpillingSoThatARetrySucceeds() throws Exception {
    hoard.fill(Tier.USER, 13, KIB);
    assertThat(world.resource.tryAllocate(KIB)).isNull();
    world.runTasks();
    assertThat(world.resource.tryAllocate(KIB)).isNotNull();
  }

  @Test
  void overbookingSpillsToGetBackWithinTheBudget() throws Exception {
    hoard.fill(Tier.USER, 13, KIB);
    assertThat(world.resource.overbook(4 * KIB).overbooked()).isEqualTo(4 * KIB);
    world.runTasks();
    assertThat(memory.usage().outstandingBytes()).isLessThanOrEqualTo(13 * KIB);
  }

  @Test
  void sourcesThatFreeNothingAreAskedAgainOnlyWhenPoked() throws Exception {
    AtomicInteger asked = new AtomicInteger();
    world.resource.register(wanted -> asked.incrementAndGet(), 1);
    memory.onAvailable(() -> memory.tryCharge(Tier.RECEIVE, KIB));
    memory.charge(Tier.RECEIVE, 15 * KIB, 0, NO_CHECK);
    for (int i = 0; i < 10; i++) {
      assertThat(memory.tryCharge(Tier.RECEIVE, KIB)).isFalse();
      world.runTasks();
    }
    assertThat(asked).hasValue(1);
    memory.spillIfNeeded();
    world.runTasks();
    assertThat(asked).hasValue(2);
  }

  @Test
  void incomingDataCannotTakeWhatIsBeingFreedForAUser() throws Exception {
    hoard.fill(Tier.RECEIVE, 14, KIB);
    List<Boolean> admitted = new ArrayList<>();
    world.onPark = () -> admitted.add(memory.tryCharge(Tier.RECEIVE, KIB));
    world.resource.allocate(KIB).close();
    assertThat(admitted).containsExactly(false);
  }

  @Test
  void smallIncomingChunksCannotStarveALargeExtraction() throws Exception {
    hoard.fill(Tier.RECEIVE, 54, 256);
    List<Boolean> admitted = new ArrayList<>();
    world.onPark = () -> admitted.add(memory.tryCharge(Tier.RECEIVE, 256));
    world.block(Tier.EXTRACT, KIB).release();
    assertThat(admitted).containsExactly(false);
  }

  @Test
  void aUserWhomSpillingCannotHelpDoesNotHoldUpReceiving() throws Exception {
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    world.onPark =
        () -> {
          if (memory.tryCharge(Tier.RECEIVE, KIB)) {
            memory.credit(14 * KIB);
          }
        };
    assertThat(world.resource.allocate(KIB).size()).isEqualTo(KIB);
  }

  @Test
  void tooManyTinyBuffersSpillThoughTheBudgetHasRoom() throws Exception {
    memory.limitBuffers(16);
    for (int i = 0; i < 100; i++) {
      hoard.fill(Tier.USER, 1, 1);
      assertThat(hoard.blocks.size()).isLessThan(20);
    }
    assertThat(hoard.triggers).containsOnly(Trigger.BUFFER_COUNT);
    hoard.drop();
    assertThat(memory.allocator.pooledBytes()).isLessThanOrEqualTo(16 * 256);
  }

  @Test
  void aFullDiskFailsTheWaiterWithThatCauseAndLeaksNothing() throws Exception {
    List<Throwable> told = new ArrayList<>();
    memory.onSpillFailure(told::add);
    world.diskRoom = 1500;
    hoard.fill(Tier.USER, 13, KIB);
    assertThatThrownBy(() -> world.resource.allocate(4 * KIB))
        .isInstanceOf(MemoryException.class)
        .hasMessageContainingAll("spill/file", "the disk is full");
    assertThat(told).singleElement().isInstanceOf(IOException.class);
    assertThat(memory.usage().usedBytes()).isEqualTo(12 * KIB);
    assertThat(world.files.get(0).bytes).hasSize(SpillRecord.HEADER_BYTES + KIB);
    hoard.drop();
    assertThat(memory.usage().outstandingBytes() + memory.usage().reservedBytes()).isZero();
    assertThat(world.files).isEmpty();
    assertThat(world.statistics.snapshot().get("spill-disk-used").sum()).isZero();
  }

  @Test
  void aDiskTooFullForANewFileNamesTheFolder() throws Exception {
    world.diskRoom = 0;
    hoard.fill(Tier.USER, 13, KIB);
    assertThatThrownBy(() -> world.resource.allocate(KIB))
        .hasMessageContaining("cannot create a spill file in spill: the disk is full");
  }

  @Test
  void aSpillableThatWaitsForMemoryFailsRatherThanHangs() throws Exception {
    world.resource.register(
        wanted -> {
          try {
            return world.resource.allocate(KIB).size();
          } catch (InterruptedException e) {
            throw new IOException(e);
          }
        },
        1);
    memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    assertThatThrownBy(() -> world.resource.allocate(KIB))
        .hasMessageContaining("a Spillable cannot wait");
  }

  @Test
  void anyAcceptedBudgetMakesProgressAndHoldsWhateverTheMix() throws Exception {
    for (int seed = 0; seed < 60; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      long limit = random.nextLong(4 * KIB, 24 * KIB);
      World tight = new World(limit, KIB);
      Hoard chunks = new Hoard(tight);
      Tier[] tiers = Tier.values();
      for (int step = 0; step < 150; step++) {
        chunks.fill(tiers[random.nextInt(tiers.length)], 1, random.nextInt(KIB + 1));
        if (random.nextInt(40) == 0) {
          chunks.drop();
        }
        assertThat(tight.memory.usage().usedBytes() + tight.memory.allocator.pooledBytes())
            .isLessThanOrEqualTo(limit);
      }
      chunks.drop();
      assertThat(tight.memory.usage().peakBytes()).as("seed %d", seed).isLessThanOrEqualTo(limit);
      assertThat(tight.memory.usage().outstandingBytes()).as("seed %d", seed).isZero();
      assertThat(tight.files).as("seed %d", seed).isEmpty();
    }
  }

  @Test
  void everyFlippedByteOfARecordIsCaught() throws Exception {
    Block block = world.block(Tier.USER, 20);
    SpillStore store = memory.store();
    long position = store.write(3, new byte[] {1, 2, 3}, block, Trigger.RECEIVE);
    byte[] file = world.files.get(0).bytes;
    assertThat(file).hasSize(SpillRecord.HEADER_BYTES + 23);
    for (int i = 0; i < file.length; i++) {
      file[i] ^= 0x10;
      assertThatThrownBy(() -> store.read(position, store.header(position), new byte[3], block))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("spill/file", "corrupt");
      file[i] ^= 0x10;
    }
  }
}

package dev.dovetail.buffer.internal;

import static dev.dovetail.buffer.internal.BlockingCharger.NO_CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.buffer.MemoryException;
import dev.dovetail.buffer.Spillable;
import dev.dovetail.stats.Registration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CallbacksTest {
  private static final int KIB = 1024;
  private final World world = new World(16 * KIB, KIB);
  private final List<Throwable> toldToEngine = new ArrayList<>();
  private final List<LogRecord> logged = new ArrayList<>();
  private final Logger logger = Logger.getLogger(Callbacks.class.getPackageName());
  private final Handler handler =
      new StreamHandler() {
        @Override
        public synchronized void publish(LogRecord entry) {
          logged.add(entry);
        }
      };

  static Stream<Throwable> failures() {
    return Stream.of(
        new IOException("No space left on device"),
        new UncheckedIOException(new IOException("closed")),
        new IllegalStateException("bug"),
        new InterruptedException("undeclared"),
        new StackOverflowError());
  }

  @BeforeEach
  void listen() {
    world.memory.onSpillFailure(toldToEngine::add);
    logger.setUseParentHandlers(false);
    logger.addHandler(handler);
  }

  @AfterEach
  void theEngineWasToldOfNoFailure() {
    logger.removeHandler(handler);
    logger.setUseParentHandlers(true);
    assertThat(toldToEngine).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aThrowingSpillableIsLoggedAndTheNextSourceSpills(Throwable failure) throws Exception {
    world.resource.register(wanted -> raise(failure), 1);
    Hoard hoard = new Hoard(world).fill(Tier.USER, 13, KIB);
    assertThat(world.resource.allocate(KIB).size()).isEqualTo(KIB);
    assertThat(hoard.positions).hasSize(3);
    assertThat(logged).extracting(LogRecord::getThrown).containsExactly(failure);
  }

  @Test
  void onlyAWaitDuringWhichASpillableThrewHasThatAsItsCause() throws Exception {
    IOException failure = new IOException("cache is offline");
    Registration offered = world.resource.register(wanted -> raise(failure), 1);
    world.memory.charge(Tier.USER, 13 * KIB, 0, NO_CHECK);
    assertThatThrownBy(() -> world.resource.allocate(KIB))
        .isInstanceOf(MemoryException.class)
        .hasMessageContainingAll("within 1 s", "a Spillable threw", "cache is offline")
        .hasCauseReference(failure);
    world.runTasks();
    assertThat(world.memory.callbacks.spillableFailures()).isBetween(100L, 999L);
    assertThat(logged).as("the 1st, 10th and 100th").hasSize(3);

    offered.close();
    assertThatThrownBy(() -> world.resource.allocate(KIB))
        .isInstanceOf(MemoryException.class)
        .hasNoCause();
  }

  @Test
  void anInterruptThatASpillableLeavesDoesNotReachTheNext() throws Exception {
    List<Boolean> interrupted = new ArrayList<>();
    Spillable interrupting =
        wanted -> {
          interrupted.add(Thread.currentThread().isInterrupted());
          Thread.currentThread().interrupt();
          return 0;
        };
    world.resource.register(interrupting, 2);
    world.resource.register(interrupting, 1);
    new Hoard(world).fill(Tier.USER, 14, KIB);
    assertThat(interrupted).containsExactly(false, false);
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aThrowingReleaseCallbackIsLoggedAndTheNextRuns(Throwable failure) throws Exception {
    List<String> released = new ArrayList<>();
    world.resource.wrap(ByteBuffer.allocateDirect(KIB), () -> raise(failure)).close();
    world.resource.wrap(ByteBuffer.allocateDirect(KIB), () -> released.add("next")).close();
    world.runTasks();
    assertThat(released).containsExactly("next");
    assertThat(world.memory.usage().outstandingBytes()).isZero();
    assertThat(logged).extracting(LogRecord::getThrown).containsExactly(failure);
  }

  @SuppressWarnings("unchecked") // Throws a checked exception undeclared, as Kotlin or Scala can.
  private static <T extends Throwable> long raise(Throwable failure) throws T {
    throw (T) failure;
  }
}

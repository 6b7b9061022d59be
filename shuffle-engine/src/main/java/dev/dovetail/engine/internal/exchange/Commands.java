package dev.dovetail.engine.internal.exchange;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.EventPoller;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.RingBuffer;
import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.frame.FrameReader;
import dev.dovetail.engine.internal.event.BlockCause;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.LoopDriver;
import dev.dovetail.engine.internal.loop.Tasks;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ring that carries commands from users' threads to the loop, in order. Any thread may publish;
 * only the loop drains. The wait strategy is never used, because the loop polls.
 */
public final class Commands {
  static final long FULL = -1;

  public static final int SLOTS = 2048;
  private static final long DRAIN_NANOS = 5_000_000_000L;

  /** A call through this, unlike a switch, keeps the JIT from compiling all commands as one. */
  private interface Action {
    void run(
        @Nullable Completion<?> subject,
        int owner,
        int partition,
        byte[] metadata,
        @Nullable Block payload);
  }

  private static final Action NOTHING = (subject, owner, partition, metadata, payload) -> {};

  private static final class Slot {
    Action action = NOTHING;
    @Nullable Completion<?> subject;
    int owner;
    int partition;
    byte[] metadata = FrameReader.NO_METADATA;
    @Nullable Block payload;
  }

  private final RingBuffer<Slot> ring =
      RingBuffer.createMultiProducer(Slot::new, SLOTS, new BusySpinWaitStrategy());
  private final EventPoller<Slot> poller = ring.newPoller();
  private final EventPoller.Handler<Slot> handler = this::run;

  private final LoopDriver driver;
  private final Tasks tasks;
  private final Waits waits;
  private final LoopClock clock;
  private final Action open;
  private final Action insert;
  private final Action finish;
  private volatile boolean ended;
  private int drained;

  /** The subject of the command that is running, which a crash may leave in no other table. */
  private @Nullable Completion<?> running;

  public Commands(Threads threads, Waits waits, LoopClock clock, Exchanges exchanges) {
    this.driver = threads.driver;
    this.tasks = threads.tasks;
    this.waits = waits;
    this.clock = clock;
    this.open =
        (subject, owner, partition, metadata, payload) -> exchanges.open(operation(subject));
    this.insert =
        (subject, owner, partition, metadata, payload) ->
            exchanges.insert(
                operation(subject), owner, partition, metadata, Objects.requireNonNull(payload));
    this.finish =
        (subject, owner, partition, metadata, payload) -> exchanges.finish(operation(subject));
    ring.addGatingSequences(poller.getSequence());
  }

  public long depth() {
    return SLOTS - ring.remainingCapacity();
  }

  void open(Operation<?> operation) {
    publish(claim(), open, operation);
  }

  /** Claims a slot that the caller must fill or {@link #skip}; returns {@link #FULL} on timeout. */
  long claim(long timeoutNanos) throws InterruptedException {
    long sequence = tryClaim();
    for (long left = timeoutNanos; sequence == FULL && left > 0; sequence = tryClaim()) {
      long began = clock.read();
      waits.await(BlockCause.COMMAND_QUEUE, this::hasRoom, left);
      left -= clock.read() - began;
    }
    return sequence;
  }

  void skip(long sequence) {
    publish(sequence, NOTHING, null);
  }

  /** Takes ownership of a chunk. */
  void insert(
      long sequence,
      Operation<?> operation,
      int owner,
      int partition,
      byte[] metadata,
      Block payload) {
    Slot slot = ring.get(sequence);
    slot.owner = owner;
    slot.partition = partition;
    slot.metadata = metadata;
    slot.payload = payload;
    publish(sequence, insert, operation);
  }

  void finish(Operation<?> operation) {
    publish(claim(), finish, operation);
  }

  /** Says that the caller has given up on publishing, and will not step the loop soon. */
  void handBack() {
    driver.handBack();
  }

  void send(long sequence, MessageSender.Send send, byte[] metadata, Block payload) {
    publish(sequence, running(() -> send.start(metadata, payload)), send);
  }

  void receive(MessageReceiver.Receive<?> receive) {
    publish(claim(), running(receive::start), receive);
  }

  /** Waits until the loop has run what is published by now, unless the caller is the loop. */
  void awaitDrained() {
    long last = ring.getCursor();
    driver.awaitUnlessDriving(() -> ended || poller.getSequence().get() >= last, DRAIN_NANOS);
  }

  /** Has the loop run a task in order with the commands. */
  void execute(Runnable task) {
    publish(claim(), running(task), null);
  }

  /** In the loop: runs what has been published, and returns how much that was. */
  public int drain() {
    drained = 0;
    try {
      poller.poll(handler);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    return drained;
  }

  /** After a crash: fails the work whose command was cut short. */
  public void failRunning(Failure cause) {
    if (running != null) {
      running.fail(cause);
    }
  }

  /** Called as the loop ends. Later commands are run, and so refused, by their publishers. */
  public void end() {
    ended = true;
    drain();
  }

  /** For the calls that declare no interrupt. The loop always drains the ring, even as it ends. */
  long claim() {
    long sequence;
    while ((sequence = tryClaim()) == FULL) {
      waits.awaitUninterruptibly(BlockCause.COMMAND_QUEUE, this::hasRoom);
    }
    return sequence;
  }

  private boolean hasRoom() {
    return ring.hasAvailableCapacity(1);
  }

  private long tryClaim() {
    while (true) {
      try {
        return ring.tryNext();
      } catch (InsufficientCapacityException full) {
        if (!driver.isDriving()) {
          return FULL;
        }
        drain();
      }
    }
  }

  private void publish(long sequence, Action action, @Nullable Completion<?> subject) {
    Slot slot = ring.get(sequence);
    slot.action = action;
    slot.subject = subject;
    ring.publish(sequence);
    driver.wake();
    if (ended) {
      tasks.execute(this::drain);
    }
  }

  private boolean run(Slot slot, long sequence, boolean endOfBatch) {
    Action action = slot.action;
    Completion<?> subject = slot.subject;
    byte[] metadata = slot.metadata;
    Block payload = slot.payload;
    slot.action = NOTHING;
    slot.subject = null;
    slot.metadata = FrameReader.NO_METADATA;
    slot.payload = null;
    drained++;
    running = subject;
    if (!ended) {
      tasks.runIfUrgent();
    }
    action.run(subject, slot.owner, slot.partition, metadata, payload);
    running = null;
    return true;
  }

  private static Action running(Runnable task) {
    return (subject, owner, partition, metadata, payload) -> task.run();
  }

  private static Operation<?> operation(@Nullable Completion<?> subject) {
    return (Operation<?>) Objects.requireNonNull(subject);
  }
}

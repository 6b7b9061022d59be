package dev.dovetail.engine.internal.collective;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.exchange.Caller;
import dev.dovetail.engine.internal.exchange.Extraction;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.Operation;
import dev.dovetail.engine.internal.exchange.OperationShape;
import dev.dovetail.engine.internal.exchange.RankTree;
import dev.dovetail.engine.internal.exchange.ReadyEpoch;
import dev.dovetail.engine.internal.exchange.RelaySteps;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs collectives. A merge travels along the {@link RankTree} in a large job, unless it is of a
 * query, whose opening and closing reach every rank anyway. Bytes are put together in the loop if
 * that is quick, and otherwise by the helper. Any thread may call it.
 */
public final class Collectives {
  private static final long QUICK_BYTES = 64 << 10;
  private static final byte[] NOTHING = {};

  private final JobRanks ranks;
  private final Intake intake;
  private final Extraction extraction;
  private final Waits waits;
  private final Threads threads;
  private final List<Integer> peers;

  public Collectives(
      JobRanks ranks, Intake intake, Extraction extraction, Waits waits, Threads threads) {
    this.ranks = ranks;
    this.intake = intake;
    this.extraction = extraction;
    this.waits = waits;
    this.threads = threads;
    this.peers =
        IntStream.range(0, ranks.count()).filter(rank -> rank != ranks.self()).boxed().toList();
  }

  /**
   * Starts a collective whose result is made of each rank's bytes, in order of rank.
   *
   * @param mine this rank's bytes, which nobody may change any more
   */
  public <T extends @Nullable Object> Completion<T> allGather(
      ReadyEpoch epoch,
      Caller caller,
      String name,
      OperationShape shape,
      byte[] mine,
      Function<List<byte[]>, T> toResult) {
    return sendDirectly(intake.create(epoch, caller, name, shape), mine, -1, toResult);
  }

  /** Starts a collective whose result is made of one merged value. */
  public <T extends @Nullable Object> Completion<T> merge(
      ReadyEpoch epoch,
      Caller caller,
      String name,
      OperationShape shape,
      byte[] mine,
      Merge merge,
      Function<byte[], T> toResult) {
    Operation<T> operation = intake.create(epoch, caller, name, shape);
    boolean getsValue = merge.toAll() || merge.root() == ranks.self();
    if (caller.query() != null || !RankTree.isUsedFor(ranks.count())) {
      return sendDirectly(
          operation,
          mine,
          merge.toAll() ? -1 : merge.root(),
          parts -> toResult.apply(getsValue ? merge.combine().apply(parts) : NOTHING));
    }
    Steps steps = new Steps(operation, mine, merge);
    operation.relay(
        steps, inbox -> finish(operation, inbox, List.of(), none -> toResult.apply(steps.value)));
    intake.open(operation);
    return operation;
  }

  private <T extends @Nullable Object> Completion<T> sendDirectly(
      Operation<T> operation, byte[] mine, int to, Function<List<byte[]>, T> toResult) {
    operation.contribute(
        mine,
        to,
        inbox ->
            finish(
                operation,
                inbox,
                peers,
                parts -> {
                  parts.add(ranks.self(), mine);
                  return toResult.apply(parts);
                }));
    intake.open(operation);
    return operation;
  }

  private <T extends @Nullable Object> void finish(
      Operation<T> operation, Inbox inbox, List<Integer> from, Function<List<byte[]>, T> toResult) {
    read(
        operation,
        inbox,
        from,
        (parts, inLoop) -> {
          T result = toResult.apply(parts);
          inbox.close();
          operation.succeed(result);
        },
        cause -> {
          inbox.close();
          operation.fail(cause);
        });
  }

  /** Hands over the bytes of some peers, and says whether it does that in the loop. */
  private void read(
      Operation<?> operation,
      Inbox inbox,
      List<Integer> from,
      BiConsumer<List<byte[]>, Boolean> reader,
      Consumer<Failure> onFailure) {
    long bytes = 0;
    for (int peer : from) {
      bytes += operation.receivedBytes(peer);
    }
    boolean quick = !operation.isOwn() && bytes <= QUICK_BYTES && (bytes == 0 || inbox.pin());
    Runnable task =
        () -> {
          try {
            List<byte[]> parts = new ArrayList<>(from.size() + 1);
            for (int peer : from) {
              parts.add(concatenate(operation, inbox, peer));
            }
            inbox.unpin();
            reader.accept(parts, quick);
          } catch (InterruptedException | RuntimeException | Error e) {
            String text = "could not assemble the result of " + operation.title() + ": " + e;
            onFailure.accept(
                waits.failureOf(e, () -> ranks.blame(Failure.Kind.INTERNAL, ranks.self(), text)));
          }
        };
    if (quick) {
      task.run();
    } else {
      threads.helper.execute(task);
    }
  }

  private byte[] concatenate(Operation<?> operation, Inbox inbox, int rank)
      throws InterruptedException {
    byte[] all = new byte[Math.toIntExact(operation.receivedBytes(rank))];
    for (int at = 0; at < all.length; ) {
      Block payload = Objects.requireNonNull(extraction.next(operation, inbox, rank)).payload();
      int size = payload.size();
      payload.buffer().clear().get(0, all, at, size);
      payload.release();
      at += size;
    }
    return all;
  }

  /** The value of one relayed merge on this rank. */
  private final class Steps implements RelaySteps {
    private final Operation<?> operation;
    private final Merge merge;
    private volatile byte[] value;

    Steps(Operation<?> operation, byte[] mine, Merge merge) {
      this.operation = operation;
      this.merge = merge;
      this.value = mine;
    }

    @Override
    public int root() {
      return merge.root();
    }

    @Override
    public void merge(List<Integer> from, Inbox inbox, Consumer<byte[]> send) {
      update(
          from,
          inbox,
          parts -> {
            parts.add(0, value);
            return merge.combine().apply(parts);
          },
          send);
    }

    @Override
    public void spread(int from, Inbox inbox, Consumer<byte[]> send) {
      if (from < 0) {
        send.accept(merge.toAll() ? value : NOTHING);
      } else {
        update(List.of(from), inbox, parts -> parts.get(0), send);
      }
    }

    private void update(
        List<Integer> from,
        Inbox inbox,
        Function<List<byte[]>, byte[]> next,
        Consumer<byte[]> send) {
      if (from.isEmpty()) {
        send.accept(value);
        return;
      }
      read(
          operation,
          inbox,
          from,
          (parts, inLoop) -> {
            value = next.apply(parts);
            if (inLoop) {
              send.accept(value);
            } else {
              threads.tasks.execute(() -> send.accept(value));
            }
          },
          operation::failEverywhere);
    }
  }
}

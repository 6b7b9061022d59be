package dev.dovetail.engine.internal.collective;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.exchange.Caller;
import dev.dovetail.engine.internal.exchange.Extraction;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.Operation;
import dev.dovetail.engine.internal.exchange.OperationShape;
import dev.dovetail.engine.internal.exchange.ReadyEpoch;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.ReceivedChunk;
import dev.dovetail.engine.internal.loop.Completion;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a collective as one exchange in which every rank sends its bytes to all. The result is
 * assembled in the loop if that is quick, and otherwise by the helper. Any thread may call it.
 */
public final class Collectives {
  private static final long QUICK_BYTES = 64 << 10;

  private final JobRanks ranks;
  private final Intake intake;
  private final Extraction extraction;
  private final Waits waits;
  private final Executor helper;

  public Collectives(
      JobRanks ranks, Intake intake, Extraction extraction, Waits waits, Executor helper) {
    this.ranks = ranks;
    this.intake = intake;
    this.extraction = extraction;
    this.waits = waits;
    this.helper = helper;
  }

  /**
   * Starts a collective.
   *
   * @param mine this rank's bytes, which nobody may change any more
   * @param toResult takes each rank's bytes; null if there is no result
   */
  public <T extends @Nullable Object> Completion<T> start(
      ReadyEpoch epoch,
      Caller caller,
      String name,
      OperationShape shape,
      byte[] mine,
      @Nullable Function<List<byte[]>, T> toResult) {
    Operation<T> operation = intake.create(epoch, caller, name, shape);
    operation.contribute(
        mine,
        inbox -> {
          if (toResult == null) {
            inbox.close();
            operation.succeed(null);
          } else if (!Operation.isOwn(name) && isSmall(operation) && inbox.pin()) {
            assemble(operation, inbox, mine, toResult);
          } else {
            helper.execute(() -> assemble(operation, inbox, mine, toResult));
          }
        });
    intake.open(operation);
    return operation;
  }

  private boolean isSmall(Operation<?> operation) {
    long bytes = 0;
    for (int rank = 0; rank < ranks.count(); rank++) {
      bytes += operation.receivedBytes(rank);
    }
    return bytes <= QUICK_BYTES;
  }

  private <T extends @Nullable Object> void assemble(
      Operation<T> operation, Inbox inbox, byte[] mine, Function<List<byte[]>, T> toResult) {
    try {
      List<byte[]> parts = new ArrayList<>();
      for (int rank = 0; rank < ranks.count(); rank++) {
        parts.add(rank == ranks.self() ? mine : concatenate(operation, inbox, rank));
      }
      T result = toResult.apply(parts);
      inbox.close();
      operation.succeed(result);
    } catch (InterruptedException | RuntimeException | Error e) {
      inbox.close();
      String text = "could not assemble the result of " + operation.title() + ": " + e;
      operation.fail(
          waits.failureOf(e, () -> ranks.blame(Failure.Kind.INTERNAL, ranks.self(), text)));
    }
  }

  private byte[] concatenate(Operation<?> operation, Inbox inbox, int rank)
      throws InterruptedException {
    byte[] all = new byte[Math.toIntExact(operation.receivedBytes(rank))];
    int at = 0;
    for (ReceivedChunk chunk; (chunk = extraction.next(operation, inbox, rank)) != null; ) {
      Block payload = chunk.payload();
      int size = payload.size();
      payload.buffer().clear().get(0, all, at, size);
      payload.release();
      at += size;
    }
    return all;
  }
}

package dev.dovetail.simulation.workload;

import dev.dovetail.engine.Context;
import dev.dovetail.engine.Reduction;
import dev.dovetail.engine.Work;
import dev.dovetail.engine.internal.exchange.RankTree;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.internal.Catalogue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A barrier, broadcast, all-gather, all-reduce, or the gathering of statistics. */
final class Collective extends Plan {
  enum Sort {
    BARRIER,
    BROADCAST,
    ALL_GATHER,
    ALL_REDUCE,
    STATISTICS
  }

  private final Sort sort;
  private final int root;
  private final List<Noise> contributions = new ArrayList<>();

  Collective(Act act, String name, Sort sort) {
    super(act, name);
    this.sort = sort;
    this.root = world.random.nextInt(ranks);
    int longest = Math.min(400_000, 150 * act.maxChunk) / ranks / ranks;
    int vector = Long.BYTES * world.upTo(longest / Long.BYTES);
    for (int rank = 0; rank < ranks; rank++) {
      int length =
          switch (sort) {
            case BROADCAST -> rank == root ? world.upTo(longest * ranks) : 0;
            case ALL_GATHER -> world.upTo(longest);
            case ALL_REDUCE -> vector;
            default -> 0;
          };
      contributions.add(Noise.of(world, length));
    }
    for (int rank = 0; rank < ranks; rank++) {
      switch (sort) {
        case BROADCAST ->
            expect(rank, Catalogue.BROADCAST_PAYLOAD_SEND, Catalogue.BROADCAST_PAYLOAD_RECV);
        case ALL_GATHER ->
            expect(rank, Catalogue.ALLGATHER_PAYLOAD_SEND, Catalogue.ALLGATHER_PAYLOAD_RECV);
        case ALL_REDUCE ->
            expect(rank, Catalogue.ALLREDUCE_PAYLOAD_SEND, Catalogue.ALLREDUCE_PAYLOAD_RECV);
        default -> {}
      }
      if (sort != Sort.STATISTICS) {
        act.totals[rank].succeed();
      }
    }
  }

  @Override
  boolean needsEveryRank() {
    return sort != Sort.STATISTICS;
  }

  @Override
  Part partOf(User user) {
    return new Part(user) {
      private Work<?> work;

      @Override
      void open() {
        work =
            rank == dissenter ? context.allReduce(name, new double[1], Reduction.MIN) : start(this);
      }

      @Override
      boolean proceed() throws InterruptedException {
        if (!work.isDone()) {
          return false;
        }
        Object result = work.await();
        world.require(
            dissenter < 0 && isRight(result),
            "%s gave rank %d a wrong result",
            Collective.this,
            rank);
        end();
        return true;
      }

      @Override
      void cancel() {
        work.cancel("the simulation says so");
      }
    };
  }

  private void expect(int rank, Metric sent, Metric received) {
    if (sort != Sort.ALL_GATHER && RankTree.isUsedFor(ranks)) {
      for (int peer : RankTree.neighbours(rank, ranks)) {
        if (sort == Sort.ALL_REDUCE || peer != RankTree.toward(rank, root)) {
          act.expectBytes(rank, peer, contributions.get(root).length(), sent, received);
        }
      }
      return;
    }
    for (int peer = 0; peer < ranks; peer++) {
      if (peer != rank) {
        act.expectBytes(rank, peer, contributions.get(rank).length(), sent, received);
      }
    }
  }

  private Work<?> start(Part part) {
    Context context = part.context;
    return switch (sort) {
      case BARRIER -> context.barrier(name);
      case BROADCAST -> context.broadcast(name, root, contributions.get(part.rank).bytes());
      case ALL_GATHER -> context.allGather(name, contributions.get(part.rank).bytes());
      case ALL_REDUCE -> context.allReduce(name, vector(part.rank), Reduction.SUM);
      case STATISTICS -> context.gatherStatistics(false);
    };
  }

  private boolean isRight(Object result) {
    return switch (sort) {
      case BARRIER -> opened.cardinality() == ranks;
      case BROADCAST -> isFrom(root, result);
      case ALL_GATHER ->
          result instanceof List<?> parts
              && parts.size() == ranks
              && IntStream.range(0, ranks).allMatch(rank -> isFrom(rank, parts.get(rank)));
      case ALL_REDUCE -> Arrays.equals((long[]) result, sum());
      case STATISTICS -> ((List<?>) result).size() == ranks;
    };
  }

  private boolean isFrom(int rank, Object bytes) {
    return ByteBuffer.wrap((byte[]) bytes).equals(contributions.get(rank).view());
  }

  private long[] vector(int rank) {
    long[] values = new long[contributions.get(rank).length() / Long.BYTES];
    contributions.get(rank).view().asLongBuffer().get(values);
    return values;
  }

  private long[] sum() {
    long[] sum = vector(0);
    for (int rank = 1; rank < ranks; rank++) {
      long[] values = vector(rank);
      Arrays.setAll(sum, i -> sum[i] + values[i]);
    }
    return sum;
  }
}

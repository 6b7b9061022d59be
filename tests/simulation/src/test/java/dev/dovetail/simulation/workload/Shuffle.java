package dev.dovetail.simulation.workload;

import dev.dovetail.engine.Chunk;
import dev.dovetail.engine.Ownership;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.engine.Work;
import dev.dovetail.profile.Failure;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.internal.Catalogue;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A shuffle or sparse exchange, with skew, empty ranks and slow consumers. */
final class Shuffle extends Plan {
  /** More inserts than the command ring has slots. */
  private static final int BURST = 2100;

  private final boolean sparse;
  private final int partitions;
  private final Ownership ownership;
  private final List<Set<Integer>> destinations = new ArrayList<>();
  private final List<List<Piece>> inserts = new ArrayList<>();
  private final int burster;

  Shuffle(Act act, String name, boolean sparse) {
    super(act, name);
    this.sparse = sparse;
    this.partitions = sparse ? ranks : 1 + world.upTo(3 * ranks);
    this.ownership = sparse ? Ownership.roundRobin() : anyOwnership();
    this.burster = !sparse && world.oneIn(50) ? owner(0) : -1;
    act.roomy |= burster >= 0;
    int hot = world.oneIn(2) ? world.random.nextInt(partitions) : -1;
    for (int rank = 0; rank < ranks; rank++) {
      Set<Integer> peers = new TreeSet<>();
      for (int i = world.random.nextInt(4); i > 0; i--) {
        peers.add(world.random.nextInt(ranks));
      }
      destinations.add(peers);
      List<Piece> pieces = new ArrayList<>();
      for (int i = rank == burster ? BURST : 0; i > 0; i--) {
        pieces.add(new Piece(0, Noise.of(world, 0), Noise.of(world, 1)));
      }
      for (int i = act.chunkCount(); i > 0; i--) {
        int partition = hot >= 0 && !world.oneIn(5) ? hot : world.random.nextInt(partitions);
        if (sparse && !peers.isEmpty()) {
          partition = List.copyOf(peers).get(partition % peers.size());
        }
        if (!sparse || !peers.isEmpty()) {
          pieces.add(act.piece(partition));
        }
      }
      inserts.add(pieces);
      expect(rank, pieces);
    }
  }

  @Override
  boolean needsEveryRank() {
    return !sparse;
  }

  @Override
  Part partOf(User user) {
    return new Side(user);
  }

  private Ownership anyOwnership() {
    int shift = world.random.nextInt(ranks);
    return switch (world.random.nextInt(3)) {
      case 0 -> Ownership.roundRobin();
      case 1 -> Ownership.contiguous();
      default -> (partition, all, owners) -> (partition / 2 + shift) % owners;
    };
  }

  private int owner(int partition) {
    return ownership.owner(partition, partitions, ranks);
  }

  private void expect(int rank, List<Piece> pieces) {
    act.totals[rank].succeed();
    for (Piece piece : pieces) {
      int owner = owner(piece.partition());
      if (owner != rank) {
        act.expectChunk(
            rank,
            owner,
            piece.size(),
            sparse ? Catalogue.SPARSE_PAYLOAD_SEND : Catalogue.SHUFFLE_PAYLOAD_SEND,
            sparse ? Catalogue.SPARSE_PAYLOAD_RECV : Catalogue.SHUFFLE_PAYLOAD_RECV);
      } else if (!sparse) {
        act.totals[rank].record(Catalogue.SHUFFLE_PAYLOAD_LOCAL, piece.size());
      }
    }
  }

  private final class Side extends Part {
    /** What is still due, by source and partition. */
    private final Map<Integer, ArrayDeque<Piece>> due = new HashMap<>();

    private final boolean streams = world.oneIn(3);
    private final boolean slow = world.oneIn(5);
    private Shuffler shuffler;
    private Work<Void> finish;
    private int inserted;
    private int extracted;
    private int dueCount;
    private boolean closing;
    private long sleptNanos;

    Side(User user) {
      super(user);
      for (int source = 0; source < ranks; source++) {
        for (Piece piece : inserts.get(source)) {
          if (owner(piece.partition()) == rank) {
            due.computeIfAbsent(key(source, piece.partition()), any -> new ArrayDeque<>())
                .add(piece);
            dueCount++;
          }
        }
      }
    }

    @Override
    void open() {
      if (sparse) {
        Set<Integer> sources = new TreeSet<>();
        IntStream.range(0, ranks)
            .filter(peer -> destinations.get(peer).contains(rank))
            .forEach(sources::add);
        shuffler = context.sparseAllToAll(name, sources, destinations.get(rank));
      } else {
        shuffler = context.shuffler(name, partitions + (rank == dissenter ? 1 : 0), ownership);
      }
    }

    @Override
    boolean proceed() throws InterruptedException {
      if (closing) {
        return close();
      }
      // Slowness that adds up to the timeout is a fault, and has one of its own.
      if (slow && world.oneIn(4) && sleptNanos < Act.TIMEOUT.toNanos() / 3) {
        long nanos = World.MILLISECOND * world.upTo(200);
        sleptNanos += nanos;
        sleep(nanos);
        return true;
      }
      if (inserted < inserts.get(rank).size()) {
        return insert() || (streams && consume());
      }
      if (finish == null) {
        finish = shuffler.finish();
        return true;
      }
      return streams ? consume() : extract();
    }

    @Override
    void cancel() {
      closing |= world.oneIn(3);
      if (!closing) {
        shuffler.cancel("the simulation says so");
      }
    }

    @Override
    void failed(Failure failure) {
      super.failed(failure);
      // Memory can be refused a moment before the shuffle itself fails, and closing waits for that.
      done = false;
      closing = true;
    }

    private boolean close() {
      if (!user.machine.mayWait()) {
        return false;
      }
      shuffler.close();
      end();
      return true;
    }

    private boolean insert() throws InterruptedException {
      int before = inserted;
      int most = rank == burster ? BURST : 1 + world.upTo(15);
      while (inserted - before < most && inserted < inserts.get(rank).size()) {
        Piece piece = inserts.get(rank).get(inserted);
        Chunk chunk = piece.make(user, rank != burster);
        if (chunk == null) {
          break;
        }
        if (user.machine.mayWait() && rank != burster && world.oneIn(8)) {
          shuffler.insert(piece.partition(), chunk);
          inserted++;
          continue;
        }

        try (chunk) {
          if (!shuffler.tryInsert(piece.partition(), chunk)) {
            boolean ringFull = user.assembly.isCommandRingFull();
            world.reach(ringFull ? Branch.COMMAND_RING_FULL : Branch.INSERT_REFUSED);
            break;
          }
        }

        inserted++;
      }
      return inserted > before;
    }

    private boolean consume() throws InterruptedException {
      boolean besideSpill = user.machine.isSpilling() && user.hasRoomToReload();
      if (!user.machine.mayWait() && !besideSpill) {
        return false;
      }
      int before = dueCount;
      // With other threads running meanwhile, the room that it counts on could be taken.
      user.machine.disk.instant = besideSpill;
      boolean more;
      try {
        more = shuffler.consume(this::take, Duration.ZERO);
      } finally {
        user.machine.disk.instant = false;
      }
      if (besideSpill && dueCount < before) {
        world.reach(Branch.CONSUMED_DURING_SPILL);
      }
      return more ? dueCount < before : complete();
    }

    private boolean extract() throws InterruptedException {
      if (!finish.isDone() || !user.machine.mayWait()) {
        return false;
      }
      finish.await();
      if (extracted == shuffler.localPartitions().size()) {
        return complete();
      }
      shuffler.extract(shuffler.localPartitions().get(extracted++), this::take);
      return true;
    }

    private boolean complete() {
      world.require(dueCount == 0, "%s lost %d chunks on rank %d", Shuffle.this, dueCount, rank);
      world.require(dissenter < 0, "%s succeeded although the ranks disagree", Shuffle.this);
      shuffler.close();
      end();
      return true;
    }

    private void take(Chunk chunk) {
      if (dissenter >= 0) {
        return;
      }
      ArrayDeque<Piece> pieces = due.get(key(chunk.source(), chunk.partition()));
      Piece piece = pieces == null ? null : pieces.poll();
      if (piece == null || !piece.matches(chunk)) {
        throw world.violation(
            "%s gave rank %d a chunk from rank %d that is damaged, repeated or out of order"
                .formatted(Shuffle.this, rank, chunk.source()),
            null);
      }
      dueCount--;
      user.maybeKeep(piece, chunk);
    }

    private int key(int source, int partition) {
      return partition * ranks + source;
    }
  }
}

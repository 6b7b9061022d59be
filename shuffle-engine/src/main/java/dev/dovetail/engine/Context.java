package dev.dovetail.engine;

import static dev.dovetail.engine.internal.exchange.Operation.OWN_PREFIX;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.collective.Collectives;
import dev.dovetail.engine.internal.collective.Merge;
import dev.dovetail.engine.internal.collective.Vectors;
import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.engine.internal.exchange.Extraction;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.Operation;
import dev.dovetail.engine.internal.exchange.OperationShape;
import dev.dovetail.engine.internal.exchange.ReadyEpoch;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts shuffles and collectives, until the engine's next reset. Any thread may call it.
 *
 * <p>Every rank must start every operation. A rank's n-th operation of a name meets the n-th of
 * that name on the others, so differently named ones may be started in any order and run at once. A
 * name has 1 to 256 characters and does not start with {@code dovetail.}. Arrays are copied before
 * a method returns, and results belong to the caller; both live on the heap, so bulk data belongs
 * in a shuffle or in {@link #allGatherChunks}.
 */
public final class Context {
  private static final int MAX_NAME_LENGTH = 256;
  private static final byte[] NOTHING = new byte[0];

  private final JobRanks ranks;
  private final Intake intake;
  private final Extraction extraction;
  private final Collectives collectives;
  private final ReadyEpoch epoch;
  private final BufferResource bufferResource;
  private final Supplier<Statistics> statistics;
  private final ContextScope scope;
  private final CoordinatedCollection collection;

  Context(
      Protocol protocol,
      ReadyEpoch epoch,
      BufferResource bufferResource,
      Options options,
      Supplier<Statistics> statistics,
      ContextScope scope) {
    this.ranks = protocol.ranks;
    this.intake = protocol.intake;
    this.extraction = protocol.extraction;
    this.collectives = protocol.collectives;
    this.epoch = epoch;
    this.bufferResource = bufferResource;
    this.statistics = statistics;
    this.scope = scope;
    this.collection =
        new CoordinatedCollection(
            options,
            statistics.get(),
            ranks,
            bytes -> gather(OWN_PREFIX + "collection", bytes, parts -> parts));
  }

  /** Creates the context of a query. */
  Context(Context outer, ContextScope scope, BufferResource bufferResource) {
    this.ranks = outer.ranks;
    this.intake = outer.intake;
    this.extraction = outer.extraction;
    this.collectives = outer.collectives;
    this.epoch = outer.epoch;
    this.bufferResource = bufferResource;
    this.statistics = outer.statistics;
    this.scope = scope;
    this.collection = outer.collection;
  }

  /** Returns the statistics that its operations are recorded into. */
  public Statistics statistics() {
    return statistics.get();
  }

  /** Returns where the payloads of its chunks come from. */
  public BufferResource bufferResource() {
    return bufferResource;
  }

  /** Returns this rank's number, from 0. */
  public int rank() {
    return ranks.self();
  }

  /** Returns how many ranks there are. */
  public int ranks() {
    return ranks.count();
  }

  /** Returns the largest payload that every rank accepts. */
  public int maxChunkBytes() {
    return epoch.maxChunkBytes();
  }

  /** Opens a query, whose name follows the rules for an operation's. The caller must close it. */
  public Query query(String name) {
    return query(name, Long.MAX_VALUE);
  }

  /**
   * Opens a query that may hold only so much of this rank's memory. Beyond it, its received chunks
   * spill and its allocations wait.
   */
  public Query query(String name, long memoryLimitBytes) {
    if (memoryLimitBytes <= 0) {
      throw new IllegalArgumentException(
          "a query's memory limit must be positive, not " + memoryLimitBytes);
    }
    return scope.openQuery(this, checked(name), memoryLimitBytes);
  }

  /** Opens a shuffle of 1 to 16,777,216 partitions, which the ranks own round-robin. */
  public Shuffler shuffler(String name, int partitions) {
    return shuffler(name, partitions, Ownership.roundRobin());
  }

  /** Opens a shuffle of 1 to 16,777,216 partitions. */
  public Shuffler shuffler(String name, int partitions, Ownership ownership) {
    if (partitions < 1 || partitions > OperationShape.MAX_PARTITIONS) {
      throw new IllegalArgumentException(
          "a shuffle has 1 to " + OperationShape.MAX_PARTITIONS + " partitions, not " + partitions);
    }
    Ownership owners = OwnerTable.fix(ownership, partitions, ranks());
    String detail = OwnerTable.describe(owners, partitions, ranks());
    Operation<@Nullable Void> operation =
        create(checked(name), new OperationShape(OperationKind.SHUFFLE, partitions, detail));
    intake.open(operation);
    return new Shuffler(ranks, intake, extraction, operation, owners, partitions, null);
  }

  /**
   * Opens an exchange in which this rank waits only for the ranks that it lists. It is a shuffle
   * whose partition r belongs to rank r: insert into a destination's number, and extract this
   * rank's. Rank a must list b as a destination exactly if b lists a as a source.
   */
  public Shuffler sparseAllToAll(String name, Set<Integer> sources, Set<Integer> destinations) {
    BitSet from = toBits(sources);
    BitSet to = toBits(destinations);
    Operation<@Nullable Void> operation =
        create(checked(name), new OperationShape(OperationKind.SPARSE_ALL_TO_ALL, ranks(), ""));
    operation.restrict(from, to);
    intake.open(operation);
    return new Shuffler(
        ranks, intake, extraction, operation, Ownership.roundRobin(), ranks(), null);
  }

  /**
   * Opens an all-gather of chunks, which stay off the heap and within the budget, and may spill. It
   * is a shuffle with one partition, number 0, that every rank owns. Extracting it gives the chunks
   * in order of their senders.
   */
  public Shuffler allGatherChunks(String name) {
    Operation<@Nullable Void> operation =
        create(checked(name), new OperationShape(OperationKind.ALL_GATHER, 1, "of chunks"));
    intake.open(operation);
    return new Shuffler(
        ranks,
        intake,
        extraction,
        operation,
        (partition, partitions, count) -> rank(),
        1,
        new Replication(ranks, intake, operation, bufferResource));
  }

  /** Returns work that succeeds once every rank has started it. */
  public Work<@Nullable Void> barrier(String name) {
    return this.<@Nullable Void>merge(
        checked(name), OperationKind.BARRIER, "", NOTHING, Merge.from(0), none -> null);
  }

  /** Gives every rank the root's bytes. The other ranks' bytes are ignored. */
  public Work<byte[]> broadcast(String name, int root, byte[] bytes) {
    byte[] mine = ranks.check(root) == rank() ? bytes.clone() : NOTHING;
    return merge(
        checked(name),
        OperationKind.BROADCAST,
        "root " + root,
        mine,
        Merge.from(root),
        value -> value);
  }

  /** Gives every rank every rank's bytes, in order of rank. Their lengths may differ. */
  public Work<List<byte[]>> allGather(String name, byte[] bytes) {
    return gather(checked(name), bytes.clone(), List::copyOf);
  }

  /** Gives every rank the element-wise reduction of all ranks' equally long vectors. */
  public Work<long[]> allReduce(String name, long[] values, Reduction reduction) {
    return merge(
        checked(name),
        OperationKind.ALL_REDUCE,
        reduction + " of " + values.length + " longs",
        Vectors.encode(values),
        new Merge(0, parts -> Vectors.reduceLongs(parts, reduction::apply), true),
        Vectors::longs);
  }

  /** Gives every rank the element-wise reduction of all ranks' equally long vectors. */
  public Work<double[]> allReduce(String name, double[] values, Reduction reduction) {
    return merge(
        checked(name),
        OperationKind.ALL_REDUCE,
        reduction + " of " + values.length + " doubles",
        Vectors.encode(values),
        new Merge(0, parts -> Vectors.reduceDoubles(parts, reduction::apply), true),
        Vectors::doubles);
  }

  /**
   * Gives every rank every rank's window as of its call, in order of rank. The gathering itself is
   * not counted as an operation or as payload. In a query it gives that query's share.
   *
   * @param clear whether to start a new window. If ranks call this between operations and await it,
   *     no chunk of a later operation lands in an old window.
   */
  public Work<List<Snapshot>> gatherStatistics(boolean clear) {
    Snapshot window = scope.snapshot(clear);
    return gather(OWN_PREFIX + "statistics", window.toBytes(), GatheredSnapshots::new);
  }

  /**
   * Gives one rank all ranks' windows merged into one, and the others nothing. It takes them as
   * {@link #gatherStatistics} does, and merges them on the way.
   */
  public Work<Optional<Snapshot>> mergeStatistics(int root, boolean clear) {
    Merge merge =
        new Merge(
            ranks.check(root),
            parts -> Snapshot.merge(parts.stream().map(Snapshot::fromBytes).toList()).toBytes(),
            false);
    return mergeAtRoot(
        "merged statistics", scope.snapshot(clear).toBytes(), merge, Snapshot::fromBytes);
  }

  /** Gives every rank the profile and verdict of all ranks' present windows, or of its query. */
  public Work<RunReport> gatherReport() {
    return gather(
        OWN_PREFIX + "report",
        RankCodec.encode(scope.finalReport()),
        parts -> RunReport.of(parts.stream().map(RankReport::fromBytes).toList()));
  }

  /** As {@link #gatherReport()}, but only one rank gets and decodes the reports. */
  public Work<Optional<RunReport>> gatherReport(int root) {
    return gatherReports(ranks.check(root), RankCodec.encode(scope.finalReport()));
  }

  /** As {@link #gatherReport(int)}, with a report that this rank took earlier or has added to. */
  public Work<Optional<RunReport>> gatherReport(int root, RankReport own) {
    return gatherReports(ranks.check(root), own.toBytes());
  }

  /**
   * Marks the end of a step of the user's job, at which all ranks collect garbage together if
   * {@link Options#gcEverySteps()} or {@link Options#gcFreeHeapBelow()} say so. Every rank must
   * call it, with the same options. It does nothing while both are off.
   *
   * @return whether the ranks met to collect
   */
  public boolean endStep() throws InterruptedException {
    return collection.endStep();
  }

  private Operation<@Nullable Void> create(String name, OperationShape shape) {
    return intake.create(epoch, scope.caller(name, shape.kind()), name, shape);
  }

  private Work<Optional<RunReport>> gatherReports(int root, byte[] own) {
    return mergeAtRoot(
        "report",
        Merge.item(own),
        Merge.itemsTo(root),
        all -> RunReport.of(Merge.items(all).stream().map(RankReport::fromBytes).toList()));
  }

  private <T> Work<Optional<T>> mergeAtRoot(
      String name, byte[] mine, Merge merge, Function<byte[], T> toResult) {
    return merge(
        OWN_PREFIX + name,
        OperationKind.ALL_GATHER,
        "to rank " + merge.root(),
        mine,
        merge,
        value -> merge.root() == rank() ? Optional.of(toResult.apply(value)) : Optional.empty());
  }

  private <T> Work<T> gather(String name, byte[] bytes, Function<List<byte[]>, T> toResult) {
    OperationShape shape = new OperationShape(OperationKind.ALL_GATHER, 1, "");
    return new PendingWork<>(
        collectives.allGather(
            epoch, scope.caller(name, shape.kind()), name, shape, bytes, toResult));
  }

  private <T extends @Nullable Object> Work<T> merge(
      String name,
      OperationKind kind,
      String detail,
      byte[] mine,
      Merge merge,
      Function<byte[], T> toResult) {
    OperationShape shape = new OperationShape(kind, 1, detail);
    return new PendingWork<>(
        collectives.merge(epoch, scope.caller(name, kind), name, shape, mine, merge, toResult));
  }

  private BitSet toBits(Set<Integer> members) {
    BitSet bits = new BitSet();
    members.forEach(rank -> bits.set(ranks.check(rank)));
    return bits;
  }

  private static String checked(String name) {
    if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw new IllegalArgumentException(
          "a name has 1 to " + MAX_NAME_LENGTH + " characters, not " + name.length());
    }
    if (name.startsWith(OWN_PREFIX)) {
      throw new IllegalArgumentException("names that start with " + OWN_PREFIX + " are reserved");
    }
    return Bodies.truncate(name);
  }
}

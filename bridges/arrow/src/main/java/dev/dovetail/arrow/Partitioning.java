package dev.dovetail.arrow;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.KeyOrder;
import dev.dovetail.arrow.internal.column.KeyRun;
import dev.dovetail.arrow.internal.column.RowPlacement;
import dev.dovetail.arrow.internal.exchange.KeyPositions;
import dev.dovetail.arrow.internal.exchange.Routing;
import dev.dovetail.arrow.internal.placement.HashPlacement;
import dev.dovetail.arrow.internal.placement.HotKeys;
import dev.dovetail.arrow.internal.placement.RangePlacement;
import dev.dovetail.engine.Ownership;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The rule that gives rows their partitions: for {@link ArrowShuffler.Builder#partitioning}, or on
 * its own. {@link RangeSampler} makes one for sorting. Immutable, so any thread may use it.
 */
public final class Partitioning {
  private static final int MAX_PARTITIONS = 1 << 24;

  private enum Kind {
    HASH,
    SKEWED,
    RANGE,
    BROADCAST,
    CALLER
  }

  private final Kind kind;
  private final int partitions;
  private final List<String> keys;

  /** By rank; it gives null for {@link Kind#CALLER}. */
  private final IntFunction<@Nullable RowPlacement> placements;

  private final String rule;

  /** For ranges: what the sampled keys were compared as; empty if no rank had a batch. */
  private final List<String> keyTypes;

  private Partitioning(
      Kind kind,
      int partitions,
      List<String> keys,
      IntFunction<@Nullable RowPlacement> placements,
      String rule,
      List<String> keyTypes) {
    this.kind = kind;
    this.partitions = checked(partitions);
    this.keys = keys;
    this.placements = placements;
    this.rule = rule;
    this.keyTypes = keyTypes;
  }

  /** Hashes one or more key columns, whose order matters. */
  public static Partitioning byHash(int partitions, String... keys) {
    return hashing(partitions, List.of(keys), 0);
  }

  /** Leaves it to the caller, who gives the partition with each batch or row. */
  public static Partitioning byCaller(int partitions) {
    return new Partitioning(Kind.CALLER, partitions, List.of(), rank -> null, "caller", List.of());
  }

  /** Gives every rank every row, as partition 0, in order of the ranks that inserted them. */
  public static Partitioning broadcast() {
    RowPlacement first =
        (run, targets, offset) -> Arrays.fill(targets, offset, offset + run.rows(), 0);
    return new Partitioning(Kind.BROADCAST, 1, List.of(), rank -> first, "broadcast", List.of());
  }

  static Partitioning byRange(
      int partitions,
      List<String> keys,
      List<String> keyTypes,
      RangePlacement ranges,
      String fingerprint) {
    return new Partitioning(
        Kind.RANGE, partitions, keys, rank -> ranges, "range " + fingerprint, keyTypes);
  }

  /**
   * Returns this hash with another seed; the default is 0. Rows that one seed put into one
   * partition are spread again only by another.
   */
  public Partitioning withSeed(long seed) {
    return hashing(hash().partitions(), keys, seed);
  }

  /**
   * Returns this hash for the skewed side of a join: the rows of each hot key are spread over
   * several partitions. The other side needs {@link #repeating}, with the same statistics,
   * partition count and seed.
   *
   * @param skewed of this side's keys
   */
  public Partitioning spreading(KeyStatistics skewed) {
    HotKeys hot = new HotKeys(hash(), skewed.sharesByHash(keys));
    return withHotKeys("spread", hot, hot::spreading);
  }

  /**
   * Returns this hash for the other side of such a join: a row with a hot key goes to each of that
   * key's partitions. So the join must not keep this side's unmatched rows.
   *
   * @param skewed of the keys of the side that is spread
   */
  public Partitioning repeating(KeyStatistics skewed) {
    HotKeys hot = new HotKeys(hash(), skewed.sharesByHash(keys));
    return withHotKeys("repeat", hot, rank -> hot.repeating());
  }

  /** Returns how many partitions there are. */
  public int partitions() {
    return partitions;
  }

  /** Returns the partition of each row of a batch whose keys are not dictionary-encoded. */
  public int[] partitionsOf(VectorSchemaRoot batch) {
    return partitionsOf(batch, new MapDictionaryProvider());
  }

  /**
   * Returns the partition of each row of a batch, which needs only the key columns.
   *
   * @throws IllegalStateException unless this is a plain hash or a range
   */
  public int[] partitionsOf(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    if (!isFunctionOfKeys()) {
      throw new IllegalStateException("only a plain hash or a range gives each key one partition");
    }
    Column columns = VectorColumns.keys(batch, dictionaries, keys);
    checkTypes(columns.shape().children());
    RowPlacement placement = Objects.requireNonNull(placements.apply(0));
    int[] targets = new int[columns.length()];
    for (KeyRun run = VectorColumns.runs(columns); run.next(); ) {
      placement.place(run, targets, run.from());
    }
    return targets;
  }

  boolean isFunctionOfKeys() {
    return kind == Kind.HASH || kind == Kind.RANGE;
  }

  List<String> keys() {
    return keys;
  }

  boolean hasKeys() {
    return kind != Kind.BROADCAST && kind != Kind.CALLER;
  }

  /** Takes the ownership that the caller chose, if any. */
  Routing route(Schema schema, FieldShape shape, int rank, @Nullable Ownership chosen) {
    List<Integer> positions = hasKeys() ? KeyPositions.exact(schema, keys) : List.of();
    checkTypes(positions.stream().map(shape.children()::get).toList());
    if (kind == Kind.BROADCAST && chosen != null) {
      throw new IllegalArgumentException("a broadcast has no ownership: every rank gets every row");
    }
    Ownership usual = kind == Kind.RANGE ? Ownership.contiguous() : Ownership.roundRobin();
    return new Routing(
        positions,
        partitions,
        placements.apply(rank),
        kind == Kind.BROADCAST ? null : Objects.requireNonNullElse(chosen, usual),
        rule);
  }

  static int checked(int partitions) {
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new IllegalArgumentException(
          "a shuffle has 1 to " + MAX_PARTITIONS + " partitions, not " + partitions);
    }
    return partitions;
  }

  private static Partitioning hashing(int partitions, List<String> keys, long seed) {
    HashPlacement hash = new HashPlacement(partitions, seed);
    return new Partitioning(Kind.HASH, partitions, keys, rank -> hash, hash.rule(), List.of());
  }

  private Partitioning withHotKeys(
      String side, HotKeys hot, IntFunction<@Nullable RowPlacement> byRank) {
    String text = rule + " " + side + " " + hot.fingerprint();
    return new Partitioning(Kind.SKEWED, partitions, keys, byRank, text, List.of());
  }

  private HashPlacement hash() {
    if (placements.apply(0) instanceof HashPlacement hash) {
      return hash;
    }
    throw new IllegalStateException(
        "only a plain hash takes a seed or hot keys; set the seed first");
  }

  private void checkTypes(List<FieldShape> columns) {
    if (kind == Kind.RANGE) {
      RangeSampler.requireSame(keys, keyTypes, columns.stream().map(KeyOrder::comparedAs).toList());
    }
  }
}

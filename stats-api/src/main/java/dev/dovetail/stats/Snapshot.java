package dev.dovetail.stats;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Statistics at one moment: a window, a lifetime, or several merged. Immutable, so any thread may
 * use it. Its collections are sorted and unmodifiable.
 */
public final class Snapshot {
  /** A statistic's series, in the order of their labels. */
  record Statistic(Metric metric, Map<Labels, Summary> series) {
    Summary total() {
      return series.values().stream().reduce(Summary.EMPTY, Summary::merge);
    }
  }

  private static final int NAMES_IN_ERROR = 50;

  private final Map<String, Statistic> statistics;
  private final SortedMap<String, MemoryRecord> memoryRecords;
  private final SortedMap<String, ReportEntry> entries;

  /** Takes ownership of the maps, all in the order of their keys. */
  Snapshot(
      Map<String, Statistic> statistics,
      SortedMap<String, MemoryRecord> memoryRecords,
      SortedMap<String, ReportEntry> entries) {
    this.statistics = statistics;
    this.memoryRecords = memoryRecords;
    this.entries = entries;
  }

  /** A snapshot with nothing in it. */
  public static Snapshot empty() {
    return builder().build();
  }

  /** For readers of saved formats. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads what {@link #toBytes()} wrote, and keeps no reference to the array.
   *
   * @throws IllegalArgumentException with the reason, if the bytes are truncated, corrupt or newer
   */
  public static Snapshot fromBytes(byte[] bytes) {
    return SnapshotDecoder.decode(bytes);
  }

  /** The versioned, checksummed binary form, in a new array. */
  public byte[] toBytes() {
    return SnapshotEncoder.encode(this);
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(statistics.keySet());
  }

  /**
   * A statistic over all its labels.
   *
   * @throws NoSuchElementException if there is none of that name
   */
  public Summary get(String name) {
    return statistic(name).total();
  }

  /** A statistic over all its labels, if there is one of that name. */
  public Optional<Summary> find(String name) {
    return Optional.ofNullable(statistics.get(name)).map(Statistic::total);
  }

  /**
   * A statistic's description.
   *
   * @throws NoSuchElementException if there is none of that name
   */
  public Metric metric(String name) {
    return statistic(name).metric();
  }

  /** A statistic for each of its label sets; empty if there is none of that name. */
  public Map<Labels, Summary> series(String name) {
    Statistic statistic = statistics.get(name);
    return statistic == null ? Map.of() : Collections.unmodifiableMap(statistic.series());
  }

  /** The closed memory scopes, by name. */
  public Map<String, MemoryRecord> memoryRecords() {
    return Collections.unmodifiableMap(memoryRecords);
  }

  public List<ReportEntry> reportEntries() {
    return List.copyOf(entries.values());
  }

  /**
   * Both snapshots' values together, exactly. Gauges add up, with the lowest and highest level as
   * min and max. Neither order nor grouping changes the result.
   *
   * @throws IllegalArgumentException if a name has different kinds or units, or a title different
   *     report entries
   */
  public Snapshot merge(Snapshot other) {
    return merge(List.of(this, other));
  }

  /** Any number of snapshots together, as {@link #merge(Snapshot)} joins two. */
  public static Snapshot merge(Collection<Snapshot> snapshots) {
    Builder builder = builder();
    for (Snapshot snapshot : snapshots) {
      snapshot.statistics.values().forEach(each -> builder.add(each.metric(), each.series()));
      snapshot.memoryRecords.forEach(builder::add);
      snapshot.entries.values().forEach(builder::add);
    }
    return builder.build();
  }

  /** A report for people, sorted by name. Its layout may change; programs should read the JSON. */
  public String report() {
    return TextReport.of(this);
  }

  private Statistic statistic(String name) {
    Statistic statistic = statistics.get(name);
    if (statistic == null) {
      throw new NoSuchElementException(
          "no statistic is called "
              + UserText.quote(name)
              + "; there are "
              + names().stream().limit(NAMES_IN_ERROR).toList()
              + (statistics.size() > NAMES_IN_ERROR ? " and more" : ""));
    }
    return statistic;
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Snapshot other
        && statistics.equals(other.statistics)
        && memoryRecords.equals(other.memoryRecords)
        && entries.equals(other.entries);
  }

  @Override
  public int hashCode() {
    return Objects.hash(statistics, memoryRecords, entries);
  }

  @Override
  public String toString() {
    return report();
  }

  /**
   * Puts a snapshot together, on one thread at a time. What is added under one name is merged; what
   * cannot be is refused with an {@link IllegalArgumentException}.
   */
  public static final class Builder {
    // Names come in sorted runs, which one sort at the end joins in linear time.
    private final Map<String, Statistic> drafts = new LinkedHashMap<>();
    private final SortedMap<String, MemoryRecord> memoryRecords = new TreeMap<>();
    private final SortedMap<String, ReportEntry> entries = new TreeMap<>();

    private Builder() {}

    public Builder add(Metric metric, Map<Labels, Summary> summaries) {
      boolean histogram = metric.kind() == Kind.DISTRIBUTION;
      for (Summary summary : summaries.values()) {
        if ((summary.count() > 0 && summary.hasHistogram() != histogram)
            || (summary.min() < 0 && metric.kind() != Kind.GAUGE)) {
          throw new IllegalArgumentException(
              "the figures of " + UserText.quote(metric.name()) + " do not fit " + metric.shape());
        }
      }
      Statistic draft = drafts.get(metric.name());
      Metric reconciled = draft == null ? metric : draft.metric().reconcile(metric);
      Map<Labels, Summary> known = draft == null ? new TreeMap<>() : draft.series();
      drafts.put(metric.name(), new Statistic(reconciled, known));
      summaries.forEach((labels, summary) -> known.merge(labels, summary, Summary::merge));
      return this;
    }

    public Builder add(String scope, MemoryRecord record) {
      UserText.requireName("a memory scope's name", scope);
      memoryRecords.merge(scope, record, MemoryRecord::merge);
      return this;
    }

    public Builder add(ReportEntry entry) {
      ReportEntry known = entries.putIfAbsent(entry.title(), entry);
      if (known != null && !known.equals(entry)) {
        throw new IllegalArgumentException(
            "two different report entries are called " + UserText.quote(entry.title()));
      }
      return this;
    }

    public Snapshot build() {
      List<Statistic> sorted = new ArrayList<>(drafts.values());
      sorted.sort(Comparator.comparing(draft -> draft.metric().name()));
      Map<String, Statistic> statistics = new LinkedHashMap<>(2 * sorted.size());
      for (Statistic draft : sorted) {
        Metric metric = draft.metric();
        Statistic statistic = new Statistic(metric, new LinkedHashMap<>(draft.series()));
        // Refuses counts that overflow across labels now, so that get() cannot fail later.
        statistic.total();
        statistics.put(metric.name(), statistic);
      }
      return new Snapshot(statistics, new TreeMap<>(memoryRecords), new TreeMap<>(entries));
    }
  }
}

package dev.dovetail.profile.internal.replay;

import dev.dovetail.profile.internal.trace.Rows;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What had to wait for what. A node is reached when the last of its incoming edges has run, and one
 * without any at time 0. Parts of an edge belong to {@linkplain Delay delays}, which a replay may
 * leave out. Add all edges, call {@link #sort}, then replay. Not thread-safe.
 */
final class Graph {
  /** Stands for every operation. */
  static final int ALL = -2;

  private static final Use[] USES = Use.values();

  private final Map<Culprit, Delay> delays = new LinkedHashMap<>();
  private int nodes;
  private int edges;
  private int[] from;
  private int[] to;
  private long[] nanos;
  private byte[] uses;

  /** The edges, each after all that lead to its start. A replay reads these arrays in order. */
  private int[] sortedFrom = {};

  private int[] sortedTo = {};
  private long[] sortedNanos = {};

  /** By edge: its place in that order. */
  private int[] places = {};

  private long[] unchangedTimes = {};
  private long[] times = {};
  private double weight = 1;

  Graph(int expectedEdges) {
    int capacity = Math.max(16, expectedEdges);
    from = new int[capacity];
    to = new int[capacity];
    nanos = new long[capacity];
    uses = new byte[capacity];
  }

  /** Adds nodes, and returns the number of the first. */
  int addNodes(int count) {
    nodes += count;
    return nodes - count;
  }

  /** Sets how many like it each later part stands for. */
  void setWeight(double value) {
    weight = value;
  }

  @SuppressWarnings("EnumOrdinal") // an index into USES
  void addEdge(int start, int end, long length, Use use) {
    if (edges == from.length) {
      int capacity = edges + edges / 2;
      from = Arrays.copyOf(from, capacity);
      to = Arrays.copyOf(to, capacity);
      nanos = Arrays.copyOf(nanos, capacity);
      uses = Arrays.copyOf(uses, capacity);
    }
    from[edges] = start;
    to[edges] = end;
    nanos[edges] = Math.max(0, length);
    uses[edges++] = (byte) use.ordinal();
  }

  /** Attributes part of the latest edge to a culprit; its parts must not exceed it. */
  void addPart(Culprit culprit, long length, int operation) {
    if (length > 0) {
      delay(culprit).add(edges - 1, length, operation, weight);
    }
  }

  Delay delay(Culprit culprit) {
    return delays.computeIfAbsent(culprit, Delay::new);
  }

  /** Returns the delays, which the caller may remove. */
  Collection<Delay> delays() {
    return delays.values();
  }

  int start(int edge) {
    return from[edge];
  }

  int end(int edge) {
    return to[edge];
  }

  long nanos(int edge) {
    return nanos[edge];
  }

  Use use(int edge) {
    return USES[uses[edge]];
  }

  /** Returns false if the edges form a cycle. */
  boolean sort() {
    int[] firstOut = new int[nodes];
    int[] nextOut = new int[edges];
    int[] waiting = new int[nodes];
    Arrays.fill(firstOut, -1);
    for (int edge = edges - 1; edge >= 0; edge--) {
      nextOut[edge] = firstOut[from[edge]];
      firstOut[from[edge]] = edge;
      waiting[to[edge]]++;
    }
    int[] ready = new int[nodes];
    int top = 0;
    for (int node = 0; node < nodes; node++) {
      if (waiting[node] == 0) {
        ready[top++] = node;
      }
    }
    sortedFrom = new int[edges];
    sortedTo = new int[edges];
    sortedNanos = new long[edges];
    places = new int[edges];
    int sorted = 0;
    while (top > 0) {
      for (int edge = firstOut[ready[--top]]; edge >= 0; edge = nextOut[edge]) {
        sortedFrom[sorted] = from[edge];
        sortedTo[sorted] = to[edge];
        sortedNanos[sorted] = nanos[edge];
        places[edge] = sorted++;
        if (--waiting[to[edge]] == 0) {
          ready[top++] = to[edge];
        }
      }
    }
    times = new long[nodes];
    unchangedTimes = run(new long[nodes]);
    return sorted == edges;
  }

  /** Returns each node's time without some delays' parts in an operation, until the next replay. */
  long[] replay(Collection<Delay> mended, int operation) {
    if (mended.isEmpty()) {
      return unchangedTimes;
    }
    mended.forEach(delay -> shift(delay, operation, -1));
    Arrays.fill(times, 0);
    run(times);
    mended.forEach(delay -> shift(delay, operation, 1));
    return times;
  }

  /** Returns a delay that holds a share of all the transfer time that no cause explains. */
  Delay shareOfTransfers(double share) {
    long[] own = new long[edges];
    for (int edge = 0; edge < edges; edge++) {
      own[edge] = use(edge) == Use.TRANSFER ? nanos[edge] : 0;
    }
    for (Delay delay : delays.values()) {
      for (int row = 0; row < delay.parts.size(); row++) {
        int edge = delay.parts.getInt(row, Delay.EDGE);
        long part = delay.parts.get(row, Delay.NANOS);
        if (use(edge) != Use.TRANSFER) {
          own[edge] += delay.culprit.reason() == Reason.TRANSFER ? part : 0;
        } else if (delay.culprit.reason().use != null) {
          own[edge] -= part;
        }
      }
    }
    Delay transfers = new Delay(Culprit.of(Reason.TRANSFER, -1));
    for (int edge = 0; edge < edges; edge++) {
      if (own[edge] > 0) {
        transfers.add(edge, (long) (share * (double) own[edge]), -1, 1);
      }
    }
    return transfers;
  }

  /** Returns how much of one delay lies on the way to each node, where ways at once count once. */
  long[] accumulate(Delay delay, int operation) {
    long[] whole = sortedNanos;
    sortedNanos = new long[edges];
    shift(delay, operation, 1);
    long[] added = run(new long[nodes]);
    sortedNanos = whole;
    return added;
  }

  /** Returns, for each node, the edge that reaches it last when nothing is mended, or -1. */
  int[] criticalEdges() {
    int[] critical = new int[nodes];
    Arrays.fill(critical, -1);
    for (int edge = 0; edge < edges; edge++) {
      if (unchangedTimes[from[edge]] + nanos[edge] == unchangedTimes[to[edge]]
          && (critical[to[edge]] < 0 || places[critical[to[edge]]] < places[edge])) {
        critical[to[edge]] = edge;
      }
    }
    return critical;
  }

  private long[] run(long[] reached) {
    for (int i = 0; i < edges; i++) {
      reached[sortedTo[i]] =
          Math.max(reached[sortedTo[i]], reached[sortedFrom[i]] + sortedNanos[i]);
    }
    return reached;
  }

  private void shift(Delay delay, int operation, int sign) {
    Rows parts = delay.parts;
    for (int row = 0; row < parts.size(); row++) {
      if (operation == ALL || parts.get(row, Delay.OPERATION) == operation) {
        sortedNanos[places[parts.getInt(row, Delay.EDGE)]] += sign * parts.get(row, Delay.NANOS);
      }
    }
  }
}

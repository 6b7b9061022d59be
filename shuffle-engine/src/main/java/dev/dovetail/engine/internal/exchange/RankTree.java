package dev.dovetail.engine.internal.exchange;

import java.util.ArrayList;
import java.util.List;

/** The fixed tree along which collectives are relayed. Rank r's parent is (r - 1) / 8. */
public final class RankTree {
  private static final int FAN_OUT = 8;

  private RankTree() {}

  /** Returns whether a job is large enough that relaying beats sending to every rank. */
  public static boolean isUsedFor(int ranks) {
    return ranks > FAN_OUT;
  }

  /** Returns a rank's parent, if it has one, and its children. */
  public static List<Integer> neighbours(int rank, int ranks) {
    List<Integer> neighbours = new ArrayList<>(FAN_OUT + 1);
    if (rank > 0) {
      neighbours.add(parent(rank));
    }
    for (int child = FAN_OUT * rank + 1; child <= FAN_OUT * (rank + 1) && child < ranks; child++) {
      neighbours.add(child);
    }
    return neighbours;
  }

  /** Returns the neighbour on the path from a rank to another, or -1 if they are the same. */
  public static int toward(int rank, int target) {
    for (int at = target; at > rank; at = parent(at)) {
      if (parent(at) == rank) {
        return at;
      }
    }
    return rank == target ? -1 : parent(rank);
  }

  /** Returns how many ranks a rank reaches through a neighbour, that one included. */
  static int ranksBehind(int rank, int neighbour, int ranks) {
    return neighbour > rank ? subtreeSize(neighbour, ranks) : ranks - subtreeSize(rank, ranks);
  }

  private static int parent(int rank) {
    return (rank - 1) / FAN_OUT;
  }

  private static int subtreeSize(int rank, int ranks) {
    long size = 0;
    for (long first = rank, width = 1; first < ranks; first = FAN_OUT * first + 1) {
      size += Math.min(width, ranks - first);
      width *= FAN_OUT;
    }
    return (int) size;
  }
}

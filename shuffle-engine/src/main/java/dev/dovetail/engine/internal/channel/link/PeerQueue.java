package dev.dovetail.engine.internal.channel.link;

/** The peers whose links are due a turn, in order, each at most once. */
final class PeerQueue {
  private final int[] ring;
  private final boolean[] queued;
  private int first;
  private int size;

  PeerQueue(int ranks) {
    ring = new int[ranks];
    queued = new boolean[ranks];
  }

  int size() {
    return size;
  }

  void add(int peer) {
    if (!queued[peer]) {
      queued[peer] = true;
      int index = first + size++;
      ring[index < ring.length ? index : index - ring.length] = peer;
    }
  }

  /** Takes out the oldest; there must be one. */
  int remove() {
    int peer = ring[first];
    first = first + 1 == ring.length ? 0 : first + 1;
    size--;
    queued[peer] = false;
    return peer;
  }
}

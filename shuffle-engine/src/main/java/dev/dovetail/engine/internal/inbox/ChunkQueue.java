package dev.dovetail.engine.internal.inbox;

import org.jspecify.annotations.Nullable;

/**
 * The chunks of one key, oldest first: those on disk, at most one being written, those in memory. A
 * chunk on disk costs eight bytes of heap. The inbox's lock guards a queue.
 */
final class ChunkQueue {
  private static final long[] NONE = new long[0];

  final long key;

  /** Payload bytes ever added. */
  long totalBytes;

  boolean spilling;

  /** Whether it stands in the inbox's list of queues that may have something to take. */
  boolean listed;

  /** Whether it stands in the inbox's list of queues that may have something to spill. */
  boolean spillable;

  @Nullable ChunkQueue nextInBucket;

  private long[] positions = NONE;
  private int firstPosition;
  private int positionCount;
  private @Nullable ReceivedChunk head;
  private @Nullable ReceivedChunk tail;

  ChunkQueue(long key) {
    this.key = key;
  }

  boolean isEmpty() {
    return positionCount == 0 && !spilling && head == null;
  }

  boolean hasResident() {
    return head != null;
  }

  boolean isAllResident() {
    return positionCount == 0 && !spilling;
  }

  /** Returns whether the oldest chunk is the one being written. */
  boolean isBlocked() {
    return positionCount == 0 && spilling;
  }

  void addLast(ReceivedChunk chunk) {
    if (tail == null) {
      head = chunk;
    } else {
      tail.next = chunk;
    }
    tail = chunk;
  }

  /** Undoes {@link #poll} or {@link #pollResident}. */
  void addFirst(ReceivedChunk chunk) {
    if (chunk.isOnDisk()) {
      makeRoom();
      firstPosition = (firstPosition + positions.length - 1) % positions.length;
      positions[firstPosition] = chunk.diskPosition;
      positionCount++;
    } else {
      chunk.next = head;
      head = chunk;
      tail = tail == null ? chunk : tail;
    }
  }

  void addSpilled(long position) {
    makeRoom();
    positions[(firstPosition + positionCount++) % positions.length] = position;
  }

  /** Takes the oldest chunk; null if there is none, or it is being written. */
  @Nullable ReceivedChunk poll() {
    if (positionCount == 0) {
      return spilling ? null : pollResident();
    }
    ReceivedChunk chunk = new ReceivedChunk(key, positions[firstPosition]);
    firstPosition = (firstPosition + 1) % positions.length;
    positionCount--;
    return chunk;
  }

  @Nullable ReceivedChunk pollResident() {
    ReceivedChunk chunk = head;
    if (chunk != null) {
      head = chunk.next;
      chunk.next = null;
      tail = head == null ? null : tail;
    }
    return chunk;
  }

  private void makeRoom() {
    if (positionCount == positions.length) {
      long[] larger = new long[positionCount + 1 + positionCount / 2];
      for (int i = 0; i < positionCount; i++) {
        larger[i] = positions[(firstPosition + i) % positions.length];
      }
      positions = larger;
      firstPosition = 0;
    }
  }
}

package dev.dovetail.buffer.internal;

import org.jspecify.annotations.Nullable;

/** A thread queued for memory. Whoever frees memory charges it on the waiter's behalf. */
final class Waiter {
  final Thread thread = Thread.currentThread();
  final Tier tier;
  final long bytes;
  final @Nullable Account account;

  /** Wants the room to exist, and takes none of it. */
  final boolean headroom;

  /** How often users' spillables had thrown when this wait began. */
  final long earlierSpillableFailures;

  /** Set under the ledger's lock as the waiter leaves the queue, after {@link #failure}. */
  volatile boolean answered;

  @Nullable RuntimeException failure;

  Waiter(
      Tier tier,
      long bytes,
      @Nullable Account account,
      boolean headroom,
      long earlierSpillableFailures) {
    this.account = account;
    this.tier = tier;
    this.bytes = bytes;
    this.headroom = headroom;
    this.earlierSpillableFailures = earlierSpillableFailures;
  }
}

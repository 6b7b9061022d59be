package dev.dovetail.profile.internal.replay;

import org.jspecify.annotations.Nullable;

/** Why a part of a step or transfer took longer than it had to. */
public enum Reason {
  OWN_CODE(Use.OWN_CODE),
  PAUSED(Use.PAUSED),
  CPU_STARVED(Use.NO_CORE),
  GC(Use.GC),
  SPILL(Use.SPILL),
  CONSUMER(Use.CONSUMERS),
  SKEW(null),
  SLOW_LINK(null),
  TRANSFER(Use.TRANSFER),
  UNTRACED(Use.UNTRACED),
  /** A rank was slower than its peers in a step, but no more often than they were. */
  IMBALANCE(null);

  /** Null if the time counts as that of its step or transfer does. */
  final @Nullable Use use;

  Reason(@Nullable Use use) {
    this.use = use;
  }
}

package dev.dovetail.profile.internal.verdict;

import dev.dovetail.stats.internal.EnumLabels;

/** Why ranks waited. The public {@code Finding.Kind} has the same constants and explains each. */
public enum Cause {
  STRAGGLER,
  SKEW,
  GC,
  SPILL,
  BACKPRESSURE,
  SLOW_LINK;

  public String label() {
    return EnumLabels.of(this);
  }
}

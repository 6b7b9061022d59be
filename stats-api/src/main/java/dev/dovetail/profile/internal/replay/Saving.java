package dev.dovetail.profile.internal.replay;

/** What one repair of a plan does to a run's length, in nanoseconds. */
public interface Saving {
  /** With it alone made. */
  double savesNanos();

  /** The run with the repairs before it made. */
  double beforeNanos();

  /** The run with those and this one made. */
  double afterNanos();
}

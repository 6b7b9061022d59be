package dev.dovetail.profile.internal.trace;

import java.util.List;

/** One recent operation on one rank; the public {@code FlightRecord} documents each component. */
public record FlightData(
    long epoch,
    String kind,
    String name,
    long occurrence,
    State state,
    double ageSeconds,
    double seconds,
    long sentBytes,
    long receivedBytes,
    List<Integer> waitingFor,
    String detail) {
  /** How many ended operations a rank keeps. */
  public static final int CAPACITY = 256;

  /** The names are part of the saved format. */
  public enum State {
    RUNNING,
    DONE,
    FAILED
  }

  public FlightData {
    waitingFor = List.copyOf(waitingFor);
  }
}

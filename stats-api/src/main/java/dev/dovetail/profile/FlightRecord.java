package dev.dovetail.profile;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.FlightData;
import java.util.List;
import java.util.Locale;

/**
 * One recent operation on one rank, as the flight recorder had it. Immutable, so any thread may use
 * it.
 *
 * @param epoch how many resets came before it
 * @param kind such as {@code shuffle} or {@code barrier}
 * @param name the user's name for it
 * @param occurrence 1 for the first operation of this name in the epoch; 0 if the epoch has had too
 *     many names to count each
 * @param state how far it has come
 * @param ageSeconds how long before the report this rank opened it
 * @param seconds how long it took, or has taken so far
 * @param sentBytes payload to all ranks, this one included
 * @param receivedBytes payload from all ranks, this one included
 * @param waitingFor the peers whose last chunk had not arrived
 * @param detail why it failed, or what this rank has yet to do; may be empty
 */
public record FlightRecord(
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

  /** How far an operation has come. */
  public enum State {
    RUNNING,
    DONE,
    FAILED
  }

  /** Keeps a copy of the list. */
  public FlightRecord {
    waitingFor = List.copyOf(waitingFor);
  }

  static FlightRecord from(FlightData data) {
    return new FlightRecord(
        data.epoch(),
        data.kind(),
        data.name(),
        data.occurrence(),
        State.valueOf(data.state().name()),
        data.ageSeconds(),
        data.seconds(),
        data.sentBytes(),
        data.receivedBytes(),
        data.waitingFor(),
        data.detail());
  }

  /** Returns it as one line. */
  @Override
  public String toString() {
    return "%s \"%s\"%s: %s after %s, sent %s, received %s%s%s"
        .formatted(
            kind,
            Wording.printable(name),
            occurrence > 0 ? " #" + occurrence : "",
            state.name().toLowerCase(Locale.ROOT),
            Wording.seconds(seconds),
            Wording.bytes((double) sentBytes),
            Wording.bytes((double) receivedBytes),
            waitingFor.isEmpty() ? "" : ", waiting for " + Wording.ranks(waitingFor),
            detail.isEmpty() ? "" : " (" + Wording.printable(detail) + ")");
  }
}

package dev.dovetail.profile;

import dev.dovetail.profile.internal.trace.FailureData;
import java.util.OptionalInt;

/**
 * Why an operation failed. Ranks that can still reach each other agree on one value. Immutable, so
 * any thread may use it.
 *
 * @param kind the class of cause
 * @param rank the culprit, not a victim; empty when that is unknown
 * @param text one line that says what happened
 */
public record Failure(Kind kind, OptionalInt rank, String text) {
  /**
   * Classes of cause. When ranks fail for different reasons at once, the earliest constant wins,
   * because the later ones are often its effects.
   */
  public enum Kind {
    /** A rank's own code gave up through {@code Engine.abort}, or its progress function threw. */
    ABORTED,
    /** The engine itself could not go on, for example for lack of JVM memory. */
    INTERNAL,
    /** A spill file could not be written or read back. */
    DISK,
    /** A peer's bytes broke the protocol or failed their checksum. */
    CORRUPT,
    /** A peer died, froze or was cut off. */
    PEER_LOST,
    /** Ranks disagree about which operation they are in, or about its shape. */
    MISMATCH,
    /** A rank cancelled the operation, or closed it unfinished. */
    CANCELLED,
    /** A rank closed its engine while it was still needed. */
    CLOSED,
    /** A rank reset its engine while it was still needed. */
    RESET,
    /** The operation made no progress for the engine's timeout. */
    TIMEOUT
  }

  /** Returns a failure that blames one rank. */
  public static Failure of(Kind kind, int rank, String text) {
    return new Failure(kind, OptionalInt.of(rank), text);
  }

  @SuppressWarnings("EnumOrdinal") // The constants are released, so their order is fixed.
  static Failure from(FailureData data) {
    OptionalInt rank = data.rank() < 0 ? OptionalInt.empty() : OptionalInt.of(data.rank());
    return new Failure(Kind.values()[data.kind()], rank, data.text());
  }
}

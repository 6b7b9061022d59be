package dev.dovetail.engine.internal.event;

/** What an operation does. Codes are part of the wire format, and labels of saved profiles. */
public enum OperationKind {
  SHUFFLE(0, "shuffle"),
  BARRIER(1, "barrier"),
  BROADCAST(2, "broadcast"),
  ALL_GATHER(3, "allgather"),
  ALL_REDUCE(4, "allreduce"),
  SPARSE_ALL_TO_ALL(5, "sparse");

  private final int code;
  private final String label;

  OperationKind(int code, String label) {
    this.code = code;
    this.label = label;
  }

  public int code() {
    return code;
  }

  /** Returns the word used in messages and as the value of the {@code kind} label. */
  public String label() {
    return label;
  }

  /** Returns the kind with a code, or throws {@link IllegalArgumentException}. */
  public static OperationKind ofCode(int code) {
    return switch (code) {
      case 0 -> SHUFFLE;
      case 1 -> BARRIER;
      case 2 -> BROADCAST;
      case 3 -> ALL_GATHER;
      case 4 -> ALL_REDUCE;
      case 5 -> SPARSE_ALL_TO_ALL;
      default -> throw new IllegalArgumentException("unknown operation kind " + code);
    };
  }
}

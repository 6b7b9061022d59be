package dev.dovetail.engine.internal.channel.frame;

/** What a frame says. All but {@link #CHUNK} and {@link #MORE} are control frames. */
public enum FrameType {
  /** Starts a chunk: its metadata, then its payload, as far as this frame goes. */
  CHUNK(1),
  /** Continues the chunk. */
  MORE(2),
  /** Adds {@code total} bytes to the sender's standing credit. */
  CREDIT(3),
  /** Asks for memory for one chunk that the standing credit does not cover. */
  OFFER(4),
  /** That memory is reserved. */
  GRANT(5),
  /** The offered chunk was dropped, so its grant goes back. */
  DECLINE(6),
  /** The sender has opened an operation, and calls it {@code operation} from now on. */
  OPEN(7),
  /** The totals that the sender has for the receiver. It may overtake the chunks. */
  FINISH(8),
  /** Proposes why an operation failed; operation 0 is the whole engine. */
  ABORT(9),
  /** Answers a proposal: the sender has none of its own. It carries the proposer's operation. */
  ACK(10),
  /** The cause that won. */
  DECIDED(11),
  /** The sender has started or reset. All credit is void; {@code total} is its largest chunk. */
  EPOCH(12),
  /** A heartbeat with the sender's clock; {@code argument} is the rank it waits for, or -1. */
  PING(13),
  /** Returns a ping's clock reading with the sender's own. */
  PONG(14),
  /** A key and value that the sender announces. */
  NOTE(15),
  /** The sender is closing, with the failure that made it do so, if any. */
  BYE(16),

  /** The sender has opened a query, and calls it {@code operation} from now on. */
  QUERY(17),

  /** The sender has closed a query, or it has failed there; {@code argument} says which. */
  QUERY_END(18),
  /** Ranks on the sender's side of the tree have opened a collective. */
  RELAY(19);

  private static final FrameType[] BY_CODE = values();

  final byte code;

  FrameType(int code) {
    this.code = (byte) code;
  }

  static FrameType of(int code) throws WireException {
    if (code < 1 || code > BY_CODE.length) {
      throw new WireException("a frame of unknown type " + code);
    }
    return BY_CODE[code - 1];
  }

  boolean isData() {
    return this == CHUNK || this == MORE;
  }
}

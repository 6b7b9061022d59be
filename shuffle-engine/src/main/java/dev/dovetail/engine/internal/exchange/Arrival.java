package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.WireException;
import java.nio.ByteBuffer;

/**
 * That one rank has opened a relayed collective, as the tree carries it.
 *
 * @param id the rank's number for the operation
 * @param sequence counts the rank's relayed collectives in the epoch, from 1
 * @param opensBefore how many OPEN frames the rank had sent each peer in the epoch
 * @param beganAt on that rank's clock
 */
record Arrival(int rank, int id, int sequence, int opensBefore, long beganAt) {
  static final int BYTES = 4 * Integer.BYTES + Long.BYTES;

  void writeTo(ByteBuffer body) {
    body.putInt(rank).putInt(id).putInt(sequence).putInt(opensBefore).putLong(beganAt);
  }

  static Arrival readFrom(ByteBuffer body) throws WireException {
    Bodies.require(body, BYTES);
    return new Arrival(body.getInt(), body.getInt(), body.getInt(), body.getInt(), body.getLong());
  }
}

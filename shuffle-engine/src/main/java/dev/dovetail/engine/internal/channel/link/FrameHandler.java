package dev.dovetail.engine.internal.channel.link;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.frame.FrameHeader;
import dev.dovetail.engine.internal.channel.frame.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Hears, in the progress loop, all that the links do not settle among themselves. */
public interface FrameHandler {
  /** A control frame of any epoch, other than those about credit. */
  void control(int peer, FrameHeader header, ByteBuffer body) throws WireException;

  /** Returns whether the chunk of this epoch that begins should be kept. */
  boolean wants(int peer, FrameHeader header) throws WireException;

  /** Takes ownership of a chunk, also when it throws. */
  void chunk(int peer, int operation, int argument, byte[] metadata, Block payload)
      throws WireException;

  /** Nothing more will be heard from a peer that has not sent BYE. */
  void broken(int peer, IOException cause);
}

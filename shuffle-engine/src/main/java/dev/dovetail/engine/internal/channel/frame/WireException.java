package dev.dovetail.engine.internal.channel.frame;

import java.io.IOException;

/** A peer's bytes broke the protocol, so nothing more from that connection can be trusted. */
public final class WireException extends IOException {
  private static final long serialVersionUID = 1;

  public WireException(String message) {
    super(message);
  }
}

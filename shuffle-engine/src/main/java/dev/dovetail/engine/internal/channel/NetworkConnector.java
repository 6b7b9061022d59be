package dev.dovetail.engine.internal.channel;

import java.io.IOException;

/** Connects a rank to all others, on the calling thread. A failure leaves nothing open. */
public interface NetworkConnector {
  /**
   * Returns the network, which the caller must close.
   *
   * @param onPoll runs several times a second while ranks are missing
   * @throws IOException naming the ranks that are missing, or the address that is at fault
   */
  Network connect(JoinRequest request, Runnable onPoll) throws IOException, InterruptedException;
}

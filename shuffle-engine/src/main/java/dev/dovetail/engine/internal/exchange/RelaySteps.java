package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.inbox.Inbox;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a relayed collective makes of its bytes on one rank. The loop calls each step once, and the
 * step calls {@code send} in the loop, at once or later, unless it fails the operation.
 */
public interface RelaySteps {
  /** Returns the rank toward which bytes are merged, and from which the result spreads. */
  int root();

  /** Merges this rank's bytes with those of the neighbours that lie away from the root. */
  void merge(List<Integer> from, Inbox inbox, Consumer<byte[]> send);

  /** Takes the result from the neighbour toward the root, which is -1 on the root itself. */
  void spread(int from, Inbox inbox, Consumer<byte[]> send);
}

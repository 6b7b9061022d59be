package dev.dovetail.rendezvous;

import java.util.Map;
import java.util.Set;

/**
 * Adds a kind of address to {@link Rendezvous#of}; found through {@link java.util.ServiceLoader}.
 * Any thread may call it, and it holds no buffers.
 */
public interface RendezvousProvider {
  /** Returns the URI schemes that this provider serves, in lower case. */
  Set<String> schemes();

  /**
   * Reads an address, without contacting it.
   *
   * @throws IllegalArgumentException if it is malformed; the message must show no password
   */
  Rendezvous create(String uri, Map<String, String> environment);
}

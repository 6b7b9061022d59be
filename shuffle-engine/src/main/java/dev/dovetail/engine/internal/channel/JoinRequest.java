package dev.dovetail.engine.internal.channel;

import dev.dovetail.engine.internal.config.Placement;
import dev.dovetail.rendezvous.Rendezvous;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one rank needs to connect to its peers.
 *
 * @param token a secret of the job; without one, only the secrets in the rendezvous guard the ranks
 * @param rendezvous may be null for a job of one rank
 * @param bindHost an address, a host name or the name of a network interface
 * @param port rank 0's port, to which each rank adds its own number; 0 for any free port
 * @param strangerDropped runs on the connecting thread for each connection that is turned away
 * @param features what it asks of its links: a sum of this class's constants
 */
public record JoinRequest(
    int rank,
    int ranks,
    String jobId,
    @Nullable String token,
    @Nullable Rendezvous rendezvous,
    String bindHost,
    Optional<String> advertisedHost,
    int port,
    Duration timeout,
    Runnable strangerDropped,
    int features) {
  public static final int TLS = 1;
  public static final int SHARED_MEMORY = 2;
  public static final int COMPRESSION = 4;

  public JoinRequest {
    Placement.check(rank, ranks);
    if (ranks > 1 && rendezvous == null) {
      throw new IllegalArgumentException(
          "a job of "
              + ranks
              + " ranks needs a rendezvous: set DOVETAIL_RENDEZVOUS to a folder that they share,"
              + " or to redis://HOST:PORT");
    }
    if (token != null && token.isEmpty()) {
      throw new IllegalArgumentException("the job's token is empty");
    }
    if (port < 0 || (port > 0 && port > 65_536 - ranks)) {
      throw new IllegalArgumentException(
          "rank r listens on port %d + r, so %d ranks need a port from 1 to %d"
              .formatted(port, ranks, 65_536 - ranks));
    }
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "JoinRequest[rank " + rank + " of " + ranks + ", job " + jobId + ", " + rendezvous + "]";
  }
}

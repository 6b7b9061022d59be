package dev.dovetail.engine.internal.config;

import java.util.Map;
import java.util.Optional;

/** Which of a job's ranks this is. */
public record Identity(int rank, int ranks) {
  public Identity {
    Placement.check(rank, ranks);
  }

  /**
   * Returns what the innermost launcher says, or nothing if no launcher started this process.
   *
   * @throws IllegalArgumentException naming the variables, if they are half set or bad
   */
  public static Optional<Identity> fromEnvironment(Map<String, String> environment) {
    return Placement.of(new Variables(environment))
        .map(place -> new Identity(place.rank(), place.ranks()));
  }
}

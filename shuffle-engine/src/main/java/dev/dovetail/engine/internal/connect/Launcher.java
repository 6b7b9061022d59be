package dev.dovetail.engine.internal.connect;

import dev.dovetail.engine.internal.config.Placement;
import dev.dovetail.engine.internal.config.Variables;
import java.util.Optional;

/** Gives the {@link Placement} of this process as an {@link Identity}. */
enum Launcher {
  INNERMOST;

  Optional<Identity> identity(Variables variables) {
    return Placement.of(variables).map(place -> new Identity(place.rank(), place.ranks()));
  }
}

package dev.dovetail.buffer.internal.provider;

import dev.dovetail.stats.Statistics;
import java.util.Optional;
import java.util.ServiceLoader;

/** The service behind the static methods of {@code BufferResource}. */
public abstract class BufferProvider {
  /** A class of its own, so that initializing a subclass does not start the look-up. */
  private static final class Holder {
    // Not the context class loader, which in a host such as Spark may not see Dovetail.
    static final Optional<BufferProvider> PROVIDER =
        ServiceLoader.load(BufferProvider.class, BufferProvider.class.getClassLoader()).findFirst();
  }

  public static BufferProvider get() {
    return Holder.PROVIDER.orElseThrow(
        () ->
            new IllegalStateException(
                "buffers need dovetail-buffer-resource beside dovetail-stats-api: add that jar, and"
                    + " keep its META-INF/services if you repackage it"));
  }

  /** Returns a {@code BufferResource}; naming that type here would make a package cycle. */
  public abstract AutoCloseable create(Statistics statistics, long limitBytes);

  public abstract long footprint(int size);
}

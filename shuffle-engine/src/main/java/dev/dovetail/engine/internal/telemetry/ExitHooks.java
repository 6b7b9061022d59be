package dev.dovetail.engine.internal.telemetry;

/**
 * Adds and removes shutdown hooks, also for an engine that starts or closes while the JVM exits.
 */
public final class ExitHooks {
  private ExitHooks() {}

  public static void add(Thread hook) {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook's owner does the same work when it is closed.
    }
  }

  public static void remove(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook runs anyway, which does no harm after its owner has closed.
    }
  }
}

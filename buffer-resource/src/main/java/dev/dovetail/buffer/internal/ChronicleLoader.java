package dev.dovetail.buffer.internal;

import java.util.Map;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Initializes Chronicle with as little effect on the host as it allows. Chronicle can be configured
 * only through system properties, which it reads once, so they are set for that moment alone.
 */
final class ChronicleLoader {
  private static final String PROPERTIES_FILE = "system.properties";

  private static final Map<String, String> SETTINGS =
      Map.of(
          // Otherwise a file of that name in the working folder, or its parent, is loaded.
          PROPERTIES_FILE,
          "META-INF/dovetail/chronicle.properties",
          // A view needs no releaser thread. Without one, a resource is released by its closer.
          "background.releaser",
          "false",
          // Otherwise SLF4J prints three lines if it has no provider.
          "slf4j.internal.verbosity",
          "ERROR");

  static {
    // A named module does not read the class path, where Chronicle is beside a jlink image.
    ChronicleLoader.class
        .getModule()
        .addReads(ClassLoader.getSystemClassLoader().getUnnamedModule());
    if (!hostUsesChronicle()) {
      initializeQuietly();
    }
  }

  private ChronicleLoader() {}

  /** Runs the initializer above, once. It must precede the loading of a Chronicle subclass. */
  static void ensureInitialized() {}

  /**
   * Dovetail excludes JNR, so only a host's own dependency on Chronicle brings the two together.
   */
  private static boolean hostUsesChronicle() {
    return System.getProperty(PROPERTIES_FILE) != null
        || ChronicleLoader.class.getClassLoader().getResource("jnr/ffi/Runtime.class") != null;
  }

  private static void initializeQuietly() {
    Properties system = System.getProperties();
    var added = SETTINGS.keySet().stream().filter(key -> !system.containsKey(key)).toList();
    // It asks for a flag to enable a cleaner that Chronicle then does not choose.
    Logger cleaner = Logger.getLogger("net.openhft.chronicle.core.internal.cleaner");
    Level level = cleaner.getLevel();
    try {
      added.forEach(key -> system.setProperty(key, SETTINGS.get(key)));
      cleaner.setLevel(Level.SEVERE);
      Class.forName("net.openhft.chronicle.core.io.BackgroundResourceReleaser");
      Class.forName("net.openhft.chronicle.bytes.PointerBytesStore");
    } catch (ClassNotFoundException moved) {
      // Another version of Chronicle initializes itself with the first view.
    } finally {
      cleaner.setLevel(level);
      added.forEach(key -> system.remove(key, SETTINGS.get(key)));
    }
  }
}

package dev.dovetail.engine;

import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.config.Sizes;
import dev.dovetail.engine.internal.config.Variables;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** The environment variable of each option. */
final class OptionVariables {
  private OptionVariables() {}

  /**
   * Returns the options that an engine starts with. The given variables override the code's
   * options. A profile folder or monitor that is still unset then comes from this process's
   * variables, so that a profiled or monitored run also reaches a program that sets everything in
   * its code.
   */
  static Options resolve(Options ofCode, Map<String, String> environment) {
    Options.Builder merged = ofCode.toBuilder().fromEnvironment(environment);
    Options given = merged.build();
    Variables process = new Variables(System.getenv());
    if (given.profileDirectory().isEmpty()) {
      applyProfileDirectory(process, merged);
    }
    if (given.monitor().isEmpty()) {
      applyMonitor(process, merged);
    }
    return merged.build();
  }

  static void apply(Map<String, String> environment, Options.Builder options) {
    Variables variables = new Variables(environment);
    variables.ifSet("DOVETAIL_MEMORY_LIMIT", text -> options.memoryLimit(Sizes.parse(text)));
    variables.ifSet("DOVETAIL_MAX_CHUNK_SIZE", text -> options.maxChunkSize(Sizes.parse(text)));
    variables.ifSet("DOVETAIL_SPILL_DIR", text -> options.spillDirectory(Path.of(text)));
    variables.ifSet("DOVETAIL_TIMEOUT", text -> options.timeout(Durations.parse(text)));
    variables.ifSet("DOVETAIL_PEER_TIMEOUT", text -> options.peerTimeout(Durations.parse(text)));
    variables.ifSet("DOVETAIL_START_TIMEOUT", text -> options.startTimeout(Durations.parse(text)));
    variables.ifSet("DOVETAIL_CHECKSUMS", text -> options.checksums(Variables.flag(text)));
    variables.ifSet("DOVETAIL_STATISTICS", text -> options.statisticsEnabled(Variables.flag(text)));
    variables.ifSet("DOVETAIL_PROFILE", text -> options.profile(Variables.flag(text)));
    applyProfileDirectory(variables, options);
    variables.ifSet("DOVETAIL_DUMP_DIR", text -> options.dumpDirectory(Path.of(text)));
    applyMonitor(variables, options);
    variables.ifSet("DOVETAIL_RANKS_IN_JVM", text -> options.ranksInJvm(Variables.integer(text)));
    variables.ifSet(
        "DOVETAIL_GC_EVERY_STEPS", text -> options.gcEverySteps(Variables.integer(text)));
    variables.ifSet(
        "DOVETAIL_GC_FREE_HEAP_BELOW", text -> options.gcFreeHeapBelow(Variables.share(text)));
    variables.ifSet("DOVETAIL_TRANSPORT", text -> options.sharedMemory(isSharedMemory(text)));
    variables.ifSet("DOVETAIL_COMPRESSION", text -> options.compression(text));
    variables.ifSet("DOVETAIL_BIND_HOST", text -> options.bindHost(text));
    variables.ifSet("DOVETAIL_ADVERTISED_HOST", text -> options.advertisedHost(text));
    variables.ifSet("DOVETAIL_PORT", text -> options.port(Variables.integer(text)));
  }

  private static boolean isSharedMemory(String transport) {
    return switch (transport.strip().toLowerCase(Locale.ROOT)) {
      case "shm" -> true;
      case "tcp" -> false;
      default -> throw new IllegalArgumentException("\"" + transport + "\" is neither tcp nor shm");
    };
  }

  private static void applyProfileDirectory(Variables variables, Options.Builder options) {
    variables.ifSet("DOVETAIL_PROFILE_DIR", text -> options.profileDirectory(Path.of(text)));
  }

  private static void applyMonitor(Variables variables, Options.Builder options) {
    variables.ifSet("DOVETAIL_MONITOR", text -> options.monitor(text));
    variables.ifSet("DOVETAIL_MONITOR_TOKEN", text -> options.monitorToken(text));
  }
}

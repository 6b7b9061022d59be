package dev.dovetail.cli.internal.job;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.engine.Options;
import dev.dovetail.engine.internal.config.Sizes;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Works out a rank's engine options: the command line first, then variables, then defaults. */
final class EngineSettings {
  private static final long MIB = 1 << 20;
  private static final long SMALLEST_DEFAULT_BUDGET = 64 * MIB;
  private static final int CHUNKS_IN_BUDGET = 16;
  private static final Set<String> RESOLVED =
      Set.of(
          "DOVETAIL_MEMORY_LIMIT",
          "DOVETAIL_MAX_CHUNK_SIZE",
          "DOVETAIL_SPILL_DIR",
          "DOVETAIL_TIMEOUT",
          "DOVETAIL_STATISTICS",
          "DOVETAIL_PROFILE",
          "DOVETAIL_CHECKSUMS");

  private EngineSettings() {}

  /** The budget is always set in the result. */
  static Options of(
      Job job, Plan plan, JobOptions given, Map<String, String> environment, int ranksOnMachine) {
    try {
      Options.Builder options =
          Options.builder().compression(job.compression()).fromEnvironment(environment);
      Options variables = options.build();
      long budget =
          given.memoryLimit != null
              ? given.memoryLimit
              : variables.memoryLimit().orElseGet(() -> defaultBudget(ranksOnMachine));
      options.memoryLimit(budget);
      // Tiny chunks do not lower the limit further: the engine's own messages need room too.
      long floor =
          variables
              .maxChunkSize()
              .orElse((int) Math.min(MIB, Long.highestOneBit(budget / CHUNKS_IN_BUDGET)));
      job.largestChunk(plan, budget)
          .ifPresent(largest -> options.maxChunkSize(Math.max(largest, floor)));
      if (given.spillDirectory != null) {
        options.spillDirectory(given.spillDirectory);
      }
      if (given.timeout != null) {
        options.timeout(given.timeout);
      }
      if (given.noStatistics) {
        options.statisticsEnabled(false).profile(false);
      }
      if (given.noChecksums) {
        options.checksums(false);
      }
      return options.build();
    } catch (IllegalArgumentException e) {
      throw new BadInput(ErrorText.describe(e), e);
    }
  }

  /**
   * The engine lets variables override its options, so those that {@link #of} applied are removed.
   */
  static Map<String, String> withoutResolved(Map<String, String> environment) {
    Map<String, String> rest = new HashMap<>(environment);
    rest.keySet().removeAll(RESOLVED);
    return rest;
  }

  private static long defaultBudget(int ranksOnMachine) {
    long share = Sizes.parse("50%") / ranksOnMachine - RankJvm.HEAP_BYTES;
    return Math.max(SMALLEST_DEFAULT_BUDGET, share / MIB * MIB);
  }
}

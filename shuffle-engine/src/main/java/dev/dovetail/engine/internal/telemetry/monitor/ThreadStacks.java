package dev.dovetail.engine.internal.telemetry.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.stats.internal.EnumLabels;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The stacks of the threads that may explain why a rank holds the job up. */
final class ThreadStacks {
  private static final int MAX_THREADS = 12;
  private static final int MAX_FRAMES = 32;
  private static final List<String> LIBRARIES =
      List.of(
          "java.",
          "jdk.",
          "sun.",
          "com.sun.",
          "dev.dovetail.engine.internal.",
          "dev.dovetail.prometheus.",
          "dev.dovetail.monitor.");

  private ThreadStacks() {}

  /** Takes the threads that are in the program's code, those that wait for an engine last. */
  static List<RankUpdate.ThreadStack> take() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(
            entry ->
                !entry.getKey().getName().startsWith("dovetail-monitor")
                    && Arrays.stream(entry.getValue()).anyMatch(ThreadStacks::isOfProgram))
        .sorted(
            Comparator.comparing(
                    (Map.Entry<Thread, StackTraceElement[]> entry) ->
                        waitsForEngine(entry.getValue()))
                .thenComparing(entry -> entry.getKey().isDaemon())
                .thenComparing(entry -> entry.getKey().getState() != Thread.State.RUNNABLE)
                .thenComparing(entry -> entry.getKey().getName()))
        .limit(MAX_THREADS)
        .map(
            entry ->
                new RankUpdate.ThreadStack(
                    entry.getKey().getName(),
                    EnumLabels.of(entry.getKey().getState()),
                    Arrays.stream(entry.getValue())
                        .limit(MAX_FRAMES)
                        .map(StackTraceElement::toString)
                        .toList()))
        .toList();
  }

  private static boolean waitsForEngine(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .takeWhile(frame -> !isOfProgram(frame))
        .anyMatch(frame -> frame.getClassName().startsWith("dev.dovetail.engine.internal.loop."));
  }

  private static boolean isOfProgram(StackTraceElement frame) {
    return LIBRARIES.stream().noneMatch(frame.getClassName()::startsWith);
  }
}

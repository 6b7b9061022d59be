package dev.dovetail.cli.internal.job;

import dev.dovetail.engine.Engine;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.function.DoubleConsumer;

/**
 * The work of an engine-backed command. The order is {@link #ranks}, {@link #check}, {@link
 * #begin}, {@link #pass} on every rank, {@link #commit} if all went well, and {@link #cleanUp}.
 *
 * <p>A rank process parses the same command line again, so it has its own instance with the same
 * options, but sees nothing else of {@link #check} than the {@link Plan}. With {@code --in-process}
 * one instance serves all ranks at once. Any method may throw what {@link
 * dev.dovetail.cli.internal.input.BadInput#matches} accepts.
 */
public interface Job {
  /** Returns the rank count, where the input fixes it. */
  default OptionalInt ranks() throws IOException {
    return OptionalInt.empty();
  }

  /**
   * Checks the input before any engine starts, and changes nothing on disk. The launcher calls it
   * once; ranks that someone else started each call it, so it must give all the same answer.
   *
   * @return text of any length for {@link Plan#text}
   */
  String check(int ranks) throws IOException, InterruptedException;

  /** Returns the largest chunk that a rank with this budget will insert, or empty for any. */
  default OptionalInt largestChunk(Plan plan, long memoryLimitBytes) {
    return OptionalInt.empty();
  }

  /** Returns the compression to use unless a variable says otherwise. */
  default String compression() {
    return "off";
  }

  /** Prepares the output, once, before any rank's first pass. */
  default void begin(Plan plan) throws IOException {}

  /**
   * Does the job once on one rank. The engine is reset between passes. When the run is ended from
   * outside, the engine is aborted and this thread is interrupted.
   *
   * @param progress told, from any thread, how much of the pass is done, from 0 to 1
   * @param last whether this is the pass whose output is kept
   */
  PassResult pass(Plan plan, Engine engine, DoubleConsumer progress, boolean last)
      throws IOException, InterruptedException;

  /** Publishes the output, once, after every rank has finished its last pass. */
  default void commit(Plan plan) throws IOException {}

  /**
   * Removes whatever is not committed, after success, failure and Ctrl-C alike. It may run more
   * than once, without {@link #begin}, and in a rank process whose launcher was killed.
   */
  default void cleanUp(Plan plan) throws IOException {}
}

package dev.dovetail.profile;

/**
 * Hears what has ended on one rank. Calls come in order, one at a time, on a thread that is neither
 * the progress loop nor the program's. What a method throws is logged. Listeners that fall behind
 * miss events, those of operations first, and {@code listener-events-dropped} counts them.
 */
public interface RankListener {
  /**
   * Runs on the thread that opens a query. A text that is not empty, such as a W3C {@code
   * traceparent}, goes to the other ranks and into {@link QueryProfile#traceContexts}. The first
   * listener that gives one decides.
   */
  default String traceContext(String query) {
    return "";
  }

  /** A query was closed here; the report has its {@link RankReport#query}. */
  default void queryEnded(RankReport report) {}

  /** An operation has ended. The query's name is empty if it belongs to none. */
  default void operationEnded(String query, FlightRecord operation) {}

  /** A query has failed; or, if the name is empty, the engine or an operation outside any query. */
  default void failed(String query, Failure failure) {}
}

package dev.dovetail.sparklog.internal.verdict;

/**
 * One reason why a Spark query was slow. Times are milliseconds, and mean what a run document's do.
 *
 * @param stage where it cost most, or -1
 * @param executor the one at fault, or empty; {@code host} is its host
 * @param node of the plan; for a stage without one, the call site
 * @param estimated whether the time that it added is a model's, because Spark does not measure it
 */
public record SparkFinding(
    SparkCause cause,
    int stage,
    int attempt,
    String executor,
    String host,
    String node,
    boolean estimated,
    double millis,
    double savesMillis,
    double millisAfter,
    String text,
    String evidence,
    String advice) {}

package dev.dovetail.sparklog.internal.model;

/**
 * A SQL execution, or a job that belongs to none, without its stages.
 *
 * @param root the id of the execution that it is part of, or its own
 * @param end for an unfinished one, the latest instant known
 */
public record QueryInfo(
    boolean sql, long id, long root, String description, long start, long end, State state) {
  /** How it ended. */
  public enum State {
    SUCCEEDED,
    FAILED,
    UNFINISHED
  }

  public long millis() {
    return end - start;
  }

  public boolean isNested() {
    return root != id;
  }

  public String noun() {
    return sql ? "query" : "job";
  }
}

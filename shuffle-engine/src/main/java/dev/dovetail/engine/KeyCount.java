package dev.dovetail.engine;

/**
 * How many rows with one key a rank has inserted. Immutable, so any thread may use it.
 *
 * @param key as people read it, such as {@code customer=42}; the same text on every rank
 * @param partition where its rows went
 */
public record KeyCount(String key, int partition, long rows) {
  /** Refuses a negative count, and a text of over 1,000 characters. */
  public KeyCount {
    if (rows < 0 || key.length() > 1_000) {
      throw new IllegalArgumentException(
          "a key has at most 1,000 characters, and its rows are not negative");
    }
  }
}

package dev.dovetail.arrow.internal.file;

import java.util.OptionalLong;

/**
 * Where a record batch or a dictionary batch lies in a file.
 *
 * @param dictionary the id, for a dictionary batch
 */
record IpcBlock(
    long offset,
    long bodyBytes,
    long rows,
    OptionalLong dictionary,
    boolean delta,
    IpcCodec codec) {
  boolean isBatch() {
    return dictionary.isEmpty();
  }

  String describe() {
    return (isBatch() ? "the batch" : "the dictionary") + " at byte " + offset;
  }
}

package dev.dovetail.sparklog.internal.model;

import java.util.Map;

/**
 * What one stage wrote for a shuffle.
 *
 * @param bytes by executor
 */
public record ShuffleOutput(int stage, Map<String, Long> bytes) {
  public long totalBytes() {
    return bytes.values().stream().mapToLong(Long::longValue).sum();
  }
}

package dev.dovetail.table.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KeyHashTest {
  private static int partition(int partitions, String... cells) {
    long hash = KeyHash.START;
    for (String cell : cells) {
      byte[] text = cell.getBytes(UTF_8);
      hash = KeyHash.cell(hash, text, 0, text.length);
    }
    return KeyHash.partition(hash, 0, partitions);
  }

  /** The values come from a separate program that follows the steps in the manual. */
  @Test
  void partitionsAreThoseThatTheManualPromises() {
    assertThat(partition(1000, "Zürich")).isEqualTo(137);
    assertThat(partition(1000, "")).isEqualTo(108);
    assertThat(partition(1000, "ab", "c")).isEqualTo(19);
    assertThat(partition(1000, "a", "bc")).isEqualTo(43);
  }

  @Test
  void keysThatRiseInEvenStepsSpreadEvenly() {
    int[] rows = new int[16];
    for (int key = 0; key < 160_000; key++) {
      rows[partition(16, Integer.toString(32 * key))]++;
    }
    for (int count : rows) {
      assertThat(count).isBetween(9_500, 10_500);
    }
  }
}

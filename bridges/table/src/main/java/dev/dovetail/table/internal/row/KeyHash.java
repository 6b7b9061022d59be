package dev.dovetail.table.internal.row;

/**
 * The hash that places a text row. It must never change, so that tables shuffled by different
 * releases stay partitioned alike.
 *
 * <p>It is 64-bit FNV-1a over the UTF-8 text of each key cell followed by the byte 0xFF, which
 * UTF-8 never holds, and then MurmurHash3's 64-bit finalizer. Before that, the seed times the
 * golden ratio is xored in.
 */
public final class KeyHash {
  /** The hash before the first cell. */
  public static final long START = 0xcbf29ce484222325L;

  private static final long PRIME = 0x100000001b3L;

  private KeyHash() {}

  /** Adds a cell's text. */
  public static long cell(long hash, byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      hash = (hash ^ (text[i] & 0xff)) * PRIME;
    }
    return (hash ^ 0xff) * PRIME;
  }

  /**
   * Hashes the key cells of a row in the output's format.
   *
   * @param ends the index after each cell, up to the last key
   */
  public static long csvRow(byte[] row, int from, int[] ends, int[] keys) {
    long hash = START;
    for (int key : keys) {
      hash = csvCell(hash, row, key == 0 ? from : ends[key - 1] + 1, ends[key]);
    }
    return hash;
  }

  /** Adds a cell as the output writes it: bare, or in quotes with inner quotes doubled. */
  private static long csvCell(long hash, byte[] row, int from, int to) {
    if (from == to || row[from] != '"') {
      return cell(hash, row, from, to);
    }
    int i = from + 1;
    while (i < to - 1) {
      hash = (hash ^ (row[i] & 0xff)) * PRIME;
      i += row[i] == '"' ? 2 : 1;
    }
    return (hash ^ 0xff) * PRIME;
  }

  /** Returns the partition of a row whose key cells have all been added. */
  public static int partition(long hash, long seed, int partitions) {
    hash ^= seed * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
    hash = (hash ^ (hash >>> 33)) * 0xc4ceb9fe1a85ec53L;
    hash ^= hash >>> 33;
    return (int) (((hash >>> 32) * partitions) >>> 32);
  }
}

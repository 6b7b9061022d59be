package dev.dovetail.engine.internal.collective;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * How a collective makes one value of all ranks' bytes.
 *
 * @param root the rank at which the value is made
 * @param combine joins some ranks' bytes, or values that it has made, in any grouping
 * @param toAll whether the other ranks get the value too; if not, they get no bytes
 */
public record Merge(int root, Function<List<byte[]>, byte[]> combine, boolean toAll) {
  /** Returns the merge in which only the root has bytes, and all get them. */
  public static Merge from(int root) {
    return new Merge(
        root, parts -> Collections.max(parts, Comparator.comparingInt(part -> part.length)), true);
  }

  /** Returns the merge that gives the root every rank's {@link #item}, in no order. */
  public static Merge itemsTo(int root) {
    return new Merge(root, Merge::concatenate, false);
  }

  public static byte[] item(byte[] bytes) {
    return ByteBuffer.allocate(Integer.BYTES + bytes.length)
        .putInt(bytes.length)
        .put(bytes)
        .array();
  }

  public static List<byte[]> items(byte[] merged) {
    List<byte[]> items = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(merged); in.hasRemaining(); ) {
      byte[] item = new byte[in.getInt()];
      in.get(item);
      items.add(item);
    }
    return items;
  }

  private static byte[] concatenate(List<byte[]> parts) {
    ByteBuffer all =
        ByteBuffer.allocate(Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum()));
    parts.forEach(all::put);
    return all.array();
  }
}

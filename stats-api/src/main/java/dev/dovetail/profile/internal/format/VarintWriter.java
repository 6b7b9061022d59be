package dev.dovetail.profile.internal.format;

import dev.dovetail.stats.internal.schema.VarintBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes numbers as zigzag varints, and each distinct text once. {@link VarintReader} reads them.
 */
public final class VarintWriter {
  private final VarintBuffer out = new VarintBuffer();
  private final Map<String, Integer> texts = new HashMap<>();

  public VarintWriter number(long value) {
    out.unsigned((value << 1) ^ (value >> 63));
    return this;
  }

  /** The reader must know how many there are. */
  VarintWriter numbers(long[] values) {
    for (long value : values) {
      number(value);
    }
    return this;
  }

  public VarintWriter real(double value) {
    return number(Double.doubleToLongBits(value));
  }

  public VarintWriter flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public VarintWriter bytes(byte[] value) {
    number(value.length);
    out.append(value);
    return this;
  }

  /** Writes the text's index; the next unused index is followed by the text itself. */
  public VarintWriter text(String value) {
    Integer known = texts.putIfAbsent(value, texts.size());
    return known != null
        ? number(known)
        : number(texts.size() - 1).bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  public <T> VarintWriter list(List<T> items, Consumer<T> writer) {
    number(items.size());
    items.forEach(writer);
    return this;
  }

  /** Writes a flag, and then the item if there is one. */
  public <T> void optional(@Nullable T item, Consumer<T> writer) {
    flag(item != null);
    if (item != null) {
      writer.accept(item);
    }
  }

  public byte[] toBytes() {
    return out.toBytes();
  }
}

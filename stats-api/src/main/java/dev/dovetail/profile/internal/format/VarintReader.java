package dev.dovetail.profile.internal.format;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads what {@link VarintWriter} wrote. Every length is checked against the bytes that remain
 * before anything is allocated; bad input throws {@link IllegalArgumentException}.
 */
public final class VarintReader {
  private final ByteBuffer in;
  private final List<String> texts = new ArrayList<>();

  public VarintReader(ByteBuffer in) {
    this.in = in;
  }

  public long number() {
    long raw = 0;
    for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
      byte next = in.get();
      raw |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (raw >>> 1) ^ -(raw & 1);
      }
    }
    throw corrupt("a number does not end");
  }

  public int between(int least, int most) {
    long value = number();
    if (value < least || value > most) {
      throw corrupt(value + " is not between " + least + " and " + most);
    }
    return (int) value;
  }

  public int integer() {
    return between(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  long[] numbers(int count) {
    long[] values = new long[available(count)];
    for (int i = 0; i < count; i++) {
      values[i] = number();
    }
    return values;
  }

  public double real() {
    double value = Double.longBitsToDouble(number());
    if (!Double.isFinite(value)) {
      throw corrupt("a time is " + value);
    }
    return value;
  }

  public boolean flag() {
    return between(0, 1) == 1;
  }

  public byte[] bytes() {
    byte[] value = new byte[available(integer())];
    in.get(value);
    return value;
  }

  public String text() {
    int index = between(0, texts.size());
    if (index == texts.size()) {
      texts.add(new String(bytes(), StandardCharsets.UTF_8));
    }
    return texts.get(index);
  }

  public <T> List<T> list(Supplier<T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = available(integer()); left > 0; left--) {
      items.add(reader.get());
    }
    return List.copyOf(items);
  }

  public void end() {
    if (in.hasRemaining()) {
      throw corrupt(in.remaining() + " bytes follow its end");
    }
  }

  /** Returns a count of items if so many can follow. */
  int available(int count) {
    if (count < 0 || count > in.remaining()) {
      throw corrupt("it declares " + count + " items in " + in.remaining() + " bytes");
    }
    return count;
  }

  static IllegalArgumentException corrupt(String why) {
    return new IllegalArgumentException("the rank report is corrupt: " + why);
  }
}

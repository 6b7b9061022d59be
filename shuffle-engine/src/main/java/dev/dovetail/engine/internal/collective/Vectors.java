package dev.dovetail.engine.internal.collective;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** The vectors of an all-reduce, to bytes and back. */
public final class Vectors {
  private Vectors() {}

  public static byte[] encode(long[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(values.length, Long.BYTES));
    bytes.asLongBuffer().put(values);
    return bytes.array();
  }

  public static byte[] encode(double[] values) {
    ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(values.length, Double.BYTES));
    bytes.asDoubleBuffer().put(values);
    return bytes.array();
  }

  public static long[] longs(byte[] bytes) {
    long[] values = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(values);
    return values;
  }

  public static double[] doubles(byte[] bytes) {
    double[] values = new double[bytes.length / Double.BYTES];
    ByteBuffer.wrap(bytes).asDoubleBuffer().get(values);
    return values;
  }

  public static byte[] reduceLongs(List<byte[]> byRank, LongBinaryOperator reduction) {
    long[] result = longs(byRank.get(0));
    for (byte[] part : byRank.subList(1, byRank.size())) {
      ByteBuffer values = ByteBuffer.wrap(part);
      for (int i = 0; i < result.length; i++) {
        result[i] = reduction.applyAsLong(result[i], values.getLong());
      }
    }
    return encode(result);
  }

  public static byte[] reduceDoubles(List<byte[]> byRank, DoubleBinaryOperator reduction) {
    double[] result = doubles(byRank.get(0));
    for (byte[] part : byRank.subList(1, byRank.size())) {
      ByteBuffer values = ByteBuffer.wrap(part);
      for (int i = 0; i < result.length; i++) {
        result[i] = reduction.applyAsDouble(result[i], values.getDouble());
      }
    }
    return encode(result);
  }
}

package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.event.OperationKind;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What all ranks must agree on about an operation.
 *
 * @param detail the rest, in words that an error can show: ownership, root or reduction
 */
public record OperationShape(OperationKind kind, int partitions, String detail) {
  public static final int MAX_PARTITIONS = 1 << 24;

  /** Returns whether chunks are kept by their partition, as opposed to by their sender. */
  boolean isPartitioned() {
    return kind == OperationKind.SHUFFLE || kind == OperationKind.SPARSE_ALL_TO_ALL;
  }

  String describe() {
    String size = kind == OperationKind.SHUFFLE ? " of " + partitions + " partitions" : "";
    return kind.label() + size + (detail.isEmpty() ? "" : " (" + detail + ")");
  }

  void writeTo(ByteBuffer body) {
    Bodies.putText(body.put((byte) kind.code()).putInt(partitions), detail);
  }

  static OperationShape readFrom(ByteBuffer body) throws WireException {
    int code = Bodies.require(body, Byte.BYTES + Integer.BYTES).get();
    int partitions = body.getInt();
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new WireException("an operation of " + partitions + " partitions");
    }
    try {
      return new OperationShape(OperationKind.ofCode(code), partitions, Bodies.getText(body));
    } catch (IllegalArgumentException e) {
      throw new WireException("an operation of unknown kind " + code);
    }
  }

  // Spelled out because a record's own are linked at first use, which slows the first shuffle.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OperationShape shape
        && kind == shape.kind
        && partitions == shape.partitions
        && detail.equals(shape.detail);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * kind.code() + partitions) + detail.hashCode();
  }
}

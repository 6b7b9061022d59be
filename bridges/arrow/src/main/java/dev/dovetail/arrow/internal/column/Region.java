package dev.dovetail.arrow.internal.column;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.util.MemoryUtil;

/** A stretch of off-heap memory that someone else owns. */
public record Region(long address, long size) {
  /** No memory at all. */
  public static final Region EMPTY = new Region(0, 0);

  /** Returns the memory of a direct buffer, from zero to its limit. */
  public static Region of(ByteBuffer direct) {
    return new Region(MemoryUtil.getByteBufferAddress(direct), direct.limit());
  }

  /** Returns a part of this region. */
  public Region slice(long offset, long length) {
    if (offset < 0 || length < 0 || length > size - offset) {
      throw new IllegalArgumentException(
          length + " bytes at offset " + offset + " lie outside a buffer of " + size + " bytes");
    }
    return new Region(address + offset, length);
  }

  /** Returns a view for Arrow, without taking a reference. */
  public ArrowBuf arrowBuf(ReferenceManager references) {
    return new ArrowBuf(references, null, size, address).writerIndex(size);
  }

  /** Returns a view for channels. It does not keep the memory alive. */
  public ByteBuffer view() {
    return MemoryUtil.directBuffer(address, Math.toIntExact(size));
  }
}

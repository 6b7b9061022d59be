package dev.dovetail.compression.internal;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.dovetail.engine.internal.codec.Codec;
import java.nio.ByteBuffer;

/** Zstandard at level 1, one frame a block. */
public final class ZstdCodec implements Codec {
  private static final int LEVEL = 1;

  @Override
  public String name() {
    return ZSTD;
  }

  @Override
  public int compress(ByteBuffer from, ByteBuffer into) {
    try {
      return (int)
          Zstd.compressDirectByteBuffer(
              into,
              into.position(),
              into.remaining(),
              from,
              from.position(),
              from.remaining(),
              LEVEL);
    } catch (ZstdException e) {
      if (e.getErrorCode() == Zstd.errDstSizeTooSmall()) {
        return -1;
      }
      throw e;
    }
  }

  @Override
  public int expand(ByteBuffer from, ByteBuffer into) {
    return (int)
        Zstd.decompressDirectByteBuffer(
            into, into.position(), into.remaining(), from, from.position(), from.remaining());
  }
}

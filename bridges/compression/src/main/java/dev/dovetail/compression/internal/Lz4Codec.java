package dev.dovetail.compression.internal;

import dev.dovetail.engine.internal.codec.Codec;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** LZ4's block format. */
public final class Lz4Codec implements Codec {
  @Override
  public String name() {
    return LZ4;
  }

  @Override
  public int compress(ByteBuffer from, ByteBuffer into) {
    try {
      return LZ4Factory.fastestInstance()
          .fastCompressor()
          .compress(
              from, from.position(), from.remaining(), into, into.position(), into.remaining());
    } catch (LZ4Exception doesNotFit) {
      return -1;
    }
  }

  @Override
  public int expand(ByteBuffer from, ByteBuffer into) {
    return LZ4Factory.fastestInstance()
        .safeDecompressor()
        .decompress(
            from, from.position(), from.remaining(), into, into.position(), into.remaining());
  }
}

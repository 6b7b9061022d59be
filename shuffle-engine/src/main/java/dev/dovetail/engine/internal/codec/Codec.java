package dev.dovetail.engine.internal.codec;

import java.nio.ByteBuffer;

/**
 * Compresses blocks, each on its own. The engine finds codecs as services, and several threads may
 * call one at once. Buffers are direct, and a call leaves their positions and limits as they were.
 */
public interface Codec {
  String LZ4 = "lz4";
  String ZSTD = "zstd";

  String name();

  /** Returns the length of the compressed form, or -1 if that does not fit. */
  int compress(ByteBuffer from, ByteBuffer into);

  /**
   * Returns the expanded length. It never writes past the limit of {@code into}.
   *
   * @throws RuntimeException if the bytes are not of its format, or do not fit
   */
  int expand(ByteBuffer from, ByteBuffer into);
}

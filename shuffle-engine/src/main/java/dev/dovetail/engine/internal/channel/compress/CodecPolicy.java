package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.codec.Codec;

/** Chooses the codec of a link's next block, from what the link has done so far. */
interface CodecPolicy {
  /** Returns a codec of {@link BlockHeader}. */
  int codec();

  /** The link has been offered bytes, has taken so many, and holds or has refused some. */
  default void onWrite(long takenBytes, boolean waiting, long now) {}

  default void onCompressed(int plainBytes, int storedBytes) {}

  /** That codec's library does not work here. */
  default void onFailed(int failedCodec) {}

  static CodecPolicy of(String mode) {
    return switch (mode) {
      case Codec.LZ4 -> () -> BlockHeader.LZ4;
      case Codec.ZSTD -> () -> BlockHeader.ZSTD;
      default -> new AutoPolicy();
    };
  }
}

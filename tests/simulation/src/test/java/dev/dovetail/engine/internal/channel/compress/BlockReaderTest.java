package dev.dovetail.engine.internal.channel.compress;

import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.BLOCK_BYTES;
import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.CODECS;
import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.TEXT;
import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.block;
import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.compressed;
import static dev.dovetail.engine.internal.channel.compress.BlockFuzzer.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.codec.Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockReaderTest {
  /** Fails a test that lets a block reach it. */
  private static final Codec UNREACHED =
      new Codec() {
        @Override
        public String name() {
          return "none";
        }

        @Override
        public int compress(ByteBuffer from, ByteBuffer into) {
          throw new AssertionError("compressed");
        }

        @Override
        public int expand(ByteBuffer from, ByteBuffer into) {
          throw new AssertionError("expanded");
        }
      };

  private static final Codecs NO_CODECS = new Codecs(UNREACHED, UNREACHED, Runnable::run);

  @ParameterizedTest
  @ValueSource(ints = {BlockHeader.LZ4, BlockHeader.ZSTD})
  void aBlockWithAnyBitFlippedIsRefusedBeforeItIsExpanded(int codec) throws IOException {
    byte[] body = compressed(codec, TEXT);
    byte[] wire = block(codec, body.length, TEXT.length, body);
    assertThat(read(wire, CODECS)).isEqualTo(TEXT);
    for (int bit = 0; bit < 8 * wire.length; bit++) {
      byte[] damaged = wire.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThatThrownBy(() -> read(damaged, NO_CODECS))
          .isInstanceOf(WireException.class)
          .hasMessageContaining("fails its checksum");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {BlockHeader.LZ4, BlockHeader.ZSTD})
  void aBlockGivesNeitherMoreNorLessThanItDeclares(int codec) {
    byte[] bomb = compressed(codec, new byte[200_000]);
    assertThatThrownBy(() -> read(block(codec, bomb.length, 200_000, bomb), NO_CODECS))
        .hasMessageContaining("declares 200000 once expanded, where the limit is 4096");
    assertThatThrownBy(() -> read(block(codec, bomb.length, BLOCK_BYTES, bomb), CODECS))
        .hasMessageContaining("cannot expand");
    byte[] body = compressed(codec, TEXT);
    assertThatThrownBy(() -> read(block(codec, body.length, TEXT.length + 1, body), CODECS))
        .hasMessageContaining("shorter than it declares");
  }
}

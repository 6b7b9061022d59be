package dev.dovetail.sparklog.internal.file;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.ning.compress.lzf.LZFInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.xerial.snappy.SnappyInputStream;

/** Spark's codecs, and gzip. A file's first bytes tell which, since logs are often renamed. */
final class LogCodecs {
  private static final int BUFFER_BYTES = 64 * 1024;

  private LogCodecs() {}

  /** Returns the decompressed bytes. The caller closes both streams. */
  static InputStream decode(InputStream file) throws IOException {
    InputStream in = new BufferedInputStream(file, BUFFER_BYTES);
    in.mark(8);
    String magic = new String(in.readNBytes(8), StandardCharsets.ISO_8859_1);
    in.reset();
    if (magic.startsWith("(\265/\375")) {
      // The last frame of a running application's log is not closed.
      return new ZstdInputStreamNoFinalizer(in).setContinuous(true);
    } else if (magic.startsWith("LZ4Block")) {
      return LZ4BlockInputStream.newBuilder().withStopOnEmptyBlock(false).build(in);
    } else if (magic.startsWith("\202SNAPPY")) {
      return new SnappyInputStream(in);
    } else if (magic.startsWith("ZV")) {
      return new LZFInputStream(in);
    } else if (magic.startsWith("\037\213")) {
      return new GZIPInputStream(in, BUFFER_BYTES);
    }
    return in;
  }
}

package dev.dovetail.arrow.internal.file;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/** How the buffers of one batch or dictionary are compressed. */
enum IpcCodec {
  NONE,
  LZ4,
  ZSTD;

  /** Arrow 0.17 named the codec in the message's metadata. It has no meaning after version 4. */
  private static final String EXPERIMENTAL_KEY = "ARROW:experimental_compression";

  /** Returns the codec of a message and the batch in it, or refuses one that is not read. */
  static IpcCodec of(Path file, Message message, RecordBatch batch) {
    BodyCompression compression = batch.compression();
    if (compression != null) {
      if (compression.method() != BodyCompressionMethod.BUFFER) {
        throw unknown(file, "method number " + compression.method());
      }
      return switch (compression.codec()) {
        case CompressionType.LZ4_FRAME -> LZ4;
        case CompressionType.ZSTD -> ZSTD;
        default -> throw unknown(file, "codec number " + compression.codec());
      };
    }
    if (message.version() == MetadataVersion.V4) {
      for (int i = 0; i < message.customMetadataLength(); i++) {
        KeyValue pair = message.customMetadata(i);
        if (EXPERIMENTAL_KEY.equals(pair.key())) {
          return named(file, Objects.toString(pair.value(), ""));
        }
      }
    }
    return NONE;
  }

  private static IpcCodec named(Path file, String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "uncompressed" -> NONE;
      case "lz4" -> LZ4;
      case "zstd" -> ZSTD;
      default -> throw unknown(file, "the codec \"" + name + "\"");
    };
  }

  private static ArrowInputException unknown(Path file, String what) {
    return ArrowInputException.of(
        file,
        "is compressed with "
            + what
            + ", which is not read: save it again uncompressed, or with LZ4 or Zstandard");
  }
}

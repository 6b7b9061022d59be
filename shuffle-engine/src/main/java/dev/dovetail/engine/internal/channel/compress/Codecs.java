package dev.dovetail.engine.internal.channel.compress;

import dev.dovetail.engine.internal.codec.Codec;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** A rank's codecs, and the threads that they run on. */
public final class Codecs {
  private final Codec lz4;
  private final Codec zstd;
  final Executor threads;
  private final Set<Codec> failed = ConcurrentHashMap.newKeySet();

  public Codecs(Codec lz4, Codec zstd, Executor threads) {
    this.lz4 = lz4;
    this.zstd = zstd;
    this.threads = threads;
  }

  /** Finds the codecs, whose libraries are loaded only when they are first used. */
  public static Codecs find(Executor threads) {
    Map<String, Codec> byName = new HashMap<>();
    try {
      for (Codec codec : ServiceLoader.load(Codec.class, Codec.class.getClassLoader())) {
        byName.put(codec.name(), codec);
      }
    } catch (ServiceConfigurationError e) {
      throw new IllegalArgumentException(
          "dovetail-compression needs its dependencies lz4-java and zstd-jni on the class path", e);
    }
    Codec lz4 = byName.get(Codec.LZ4);
    Codec zstd = byName.get(Codec.ZSTD);
    if (lz4 == null || zstd == null) {
      throw new IllegalArgumentException(
          "compression needs dovetail-compression on the class path: add it, or set"
              + " DOVETAIL_COMPRESSION=off");
    }
    return new Codecs(lz4, zstd, threads);
  }

  Codec get(int codec) {
    return codec == BlockHeader.LZ4 ? lz4 : zstd;
  }

  /** Any thread may call it; only a codec's first failure is logged. */
  void warn(Codec codec, Throwable failure) {
    if (failed.add(codec)) {
      System.getLogger("dev.dovetail.engine.transport")
          .log(
              System.Logger.Level.WARNING,
              codec.name()
                  + " does not work here, so data is sent without it; check that java.io.tmpdir is writable and allows programs to run: "
                  + failure);
    }
  }
}

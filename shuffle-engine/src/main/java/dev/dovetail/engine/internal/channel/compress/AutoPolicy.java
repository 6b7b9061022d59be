package dev.dovetail.engine.internal.channel.compress;

/**
 * Compresses a link only while that makes it faster. A link's rate is the bytes that it takes,
 * before compression, over the time in which its sender waits for it.
 *
 * <ol>
 *   <li>It starts uncompressed. Two samples in a row in which it is slow, and the sender mostly
 *       waits, start a trial.
 *   <li>A codec stays while the data shrinks and the rate beats the uncompressed one. Zstandard
 *       gives way to LZ4, and LZ4 to none; each failure puts the next trial further off.
 *   <li>The uncompressed rate is measured again at growing intervals, since links change.
 * </ol>
 */
final class AutoPolicy implements CodecPolicy {
  /** In bytes a nanosecond: a link at least this fast is faster than that codec can make it. */
  private static final double FAST_FOR_LZ4 = 0.25;

  private static final double FAST_FOR_ZSTD = 0.06;

  private static final double LEAST_WAITING_SHARE = 0.75;
  private static final double LEAST_GAIN = 1.1;
  private static final long SAMPLE_NANOS = 75_000_000;

  /** A codec is judged after so many bytes, or so much waiting. */
  private static final long JUDGED_BYTES = 2 << 20;

  private static final long JUDGED_NANOS = 1_000_000_000;
  private static final long JUDGED_RATIO_BYTES = 256 << 10;
  private static final long FIRST_INTERVAL_NANOS = 2_000_000_000L;
  private static final long LONGEST_INTERVAL_NANOS = 64_000_000_000L;

  private int codec = BlockHeader.NONE;
  private boolean waiting;
  private long lastAt;

  private boolean sampling;
  private long sampleBeganAt;
  private long bytes;
  private long waitedNanos;
  private long plainBytes;
  private long storedBytes;

  /** The rate of the last uncompressed sample if it was slow, and else 0. */
  private double slowRate;

  private double uncompressedRate;

  /** Whether even LZ4 was too slow in the last trial, so that the next need not try Zstandard. */
  private boolean shortOfCpu;

  private boolean zstdFailed;

  /** The time until the next trial while uncompressed, and until the next measurement otherwise. */
  private long remainingNanos;

  private long retryNanos = FIRST_INTERVAL_NANOS;
  private long keepNanos = FIRST_INTERVAL_NANOS;

  @Override
  public int codec() {
    return codec;
  }

  @Override
  public void onWrite(long takenBytes, boolean nowWaiting, long now) {
    if (sampling || remainingNanos > 0) {
      remainingNanos -= now - lastAt;
      waitedNanos += waiting ? now - lastAt : 0;
      bytes += takenBytes;
    }
    waiting = nowWaiting;
    lastAt = now;
    if (codec != BlockHeader.NONE) {
      judgeCodec();
    } else if (!sampling) {
      // What fits in the socket's buffer before the first wait says nothing about the link.
      if (waiting && remainingNanos <= 0) {
        beginSample();
      }
    } else if (takenBytes > 0 && now - sampleBeganAt >= SAMPLE_NANOS) {
      judgeLink();
    }
  }

  @Override
  public void onCompressed(int plain, int stored) {
    plainBytes += plain;
    storedBytes += stored;
    if (plainBytes >= JUDGED_RATIO_BYTES) {
      if (codec != BlockHeader.NONE && (double) plainBytes < LEAST_GAIN * (double) storedBytes) {
        giveUp();
      }
      plainBytes /= 2;
      storedBytes /= 2;
    }
  }

  @Override
  public void onFailed(int failedCodec) {
    zstdFailed |= failedCodec == BlockHeader.ZSTD;
    if (codec == failedCodec && codec == BlockHeader.ZSTD) {
      use(BlockHeader.LZ4, keepNanos);
    } else if (codec == failedCodec) {
      giveUp();
    }
  }

  private void judgeLink() {
    double rate = rate();
    if (rate >= FAST_FOR_LZ4
        || (double) waitedNanos < LEAST_WAITING_SHARE * (double) (lastAt - sampleBeganAt)) {
      slowRate = 0;
      sampling = false;
    } else if (slowRate == 0) {
      slowRate = rate;
      beginSample();
    } else {
      uncompressedRate = (rate + slowRate) / 2;
      boolean zstd = uncompressedRate < FAST_FOR_ZSTD && !shortOfCpu && !zstdFailed;
      shortOfCpu = false;
      use(zstd ? BlockHeader.ZSTD : BlockHeader.LZ4, keepNanos);
    }
  }

  private void judgeCodec() {
    if (bytes >= JUDGED_BYTES || waitedNanos >= JUDGED_NANOS) {
      if (rate() >= LEAST_GAIN * uncompressedRate) {
        bytes /= 2;
        waitedNanos /= 2;
      } else if (codec == BlockHeader.ZSTD) {
        use(BlockHeader.LZ4, keepNanos);
      } else {
        shortOfCpu = true;
        giveUp();
      }
    } else if (remainingNanos <= 0) {
      retryNanos = FIRST_INTERVAL_NANOS;
      keepNanos = Math.min(2 * keepNanos, LONGEST_INTERVAL_NANOS);
      use(BlockHeader.NONE, 0);
    }
  }

  private void giveUp() {
    use(BlockHeader.NONE, retryNanos);
    retryNanos = Math.min(4 * retryNanos, LONGEST_INTERVAL_NANOS);
    keepNanos = FIRST_INTERVAL_NANOS;
  }

  private void use(int next, long nanos) {
    codec = next;
    remainingNanos = nanos;
    slowRate = 0;
    plainBytes = storedBytes = 0;
    beginSample();
    sampling = next != BlockHeader.NONE;
  }

  private void beginSample() {
    sampling = true;
    sampleBeganAt = lastAt;
    bytes = waitedNanos = 0;
  }

  private double rate() {
    return (double) bytes / (double) Math.max(1, waitedNanos);
  }
}

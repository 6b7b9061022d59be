package dev.dovetail.engine.internal.channel.compress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rates are in MB/s. A sender that always has bytes drives the policy over a modelled link. */
class AutoPolicyTest {
  private static final int BLOCK = 128 << 10;
  private static final double[] CODEC_RATES = {Double.POSITIVE_INFINITY, 500, 200};
  private static final double[] TEXT = {1, 2, 3};
  private static final double[] NOISE = {1, 1, 1};

  private final AutoPolicy policy = new AutoPolicy();
  private long now = Long.MAX_VALUE - 3_000_000_000L;

  @ParameterizedTest
  @CsvSource({"2, 5.5", "25, 72", "120, 230", "1000, 1000"})
  void aLinkGetsTheCodecThatSuitsItsRate(double link, double leastRate) {
    assertThat(run(20, link, TEXT, 1)).isGreaterThanOrEqualTo(0.999 * leastRate);
  }

  @Test
  void bytesThatDoNotShrinkAreSoonLeftAlone() {
    assertThat(run(20, 220, NOISE, 1)).isGreaterThan(0.995 * 220);
    assertThat(policy.codec()).isEqualTo(BlockHeader.NONE);
  }

  @Test
  void codecsThatAreShortOfCpuAreGivenUp() {
    assertThat(run(20, 50, TEXT, 0.05)).isGreaterThan(0.97 * 50);
  }

  @Test
  void lz4TakesThePlaceOfAZstandardThatDoesNotWork() {
    run(1, 25, TEXT, 1);
    policy.onFailed(BlockHeader.ZSTD);
    assertThat(run(20, 25, TEXT, 1)).isBetween(48.0, 50.0);
  }

  @Test
  void itFollowsALinkThatChanges() {
    run(10, 25, TEXT, 1);
    run(30, 1000, TEXT, 1);
    assertThat(policy.codec()).isEqualTo(BlockHeader.NONE);
    assertThat(run(5, 25, TEXT, 1)).isGreaterThan(65);
  }

  @Test
  void oneStallOfTheReceiverStartsNoTrial() {
    policy.onWrite(BLOCK, true, now);
    now += 900_000_000;
    assertThat(run(1, 1000, TEXT, 1)).isGreaterThan(999);
  }

  /** Returns the rate before compression. */
  private double run(int seconds, double link, double[] ratios, double cpuShare) {
    long began = now;
    long bytes = 0;
    for (; now - began < seconds * 1_000_000_000L; bytes += BLOCK) {
      int codec = policy.codec();
      policy.onWrite(BLOCK, true, now);
      if (codec != BlockHeader.NONE) {
        policy.onCompressed(BLOCK, (int) (BLOCK / ratios[codec]));
      }
      now += (long) (1e3 * BLOCK / Math.min(link * ratios[codec], CODEC_RATES[codec] * cpuShare));
    }
    return 1e3 * (double) bytes / (double) (now - began);
  }
}

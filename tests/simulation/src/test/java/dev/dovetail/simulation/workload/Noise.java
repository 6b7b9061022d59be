package dev.dovetail.simulation.workload;

import dev.dovetail.simulation.world.World;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Bytes that are cheap to name and to check: stretches of one random array. */
record Noise(int offset, int length) {
  static final int LONGEST = 3 << 20;
  private static final int PART = 64 << 10;
  private static final byte[] ALL = new byte[LONGEST + (1 << 20)];

  static {
    SplittableRandom random = new SplittableRandom(1);
    random.nextBytes(ALL);
    // Every other part repeats short pieces of itself, so that it compresses.
    for (int part = 0; part < ALL.length; part += 2 * PART) {
      for (int at = part + 256; at < part + PART; at += 16) {
        System.arraycopy(ALL, part + random.nextInt(240), ALL, at, 16);
      }
    }
  }

  static Noise of(World world, int length) {
    return new Noise(world.random.nextInt(ALL.length - LONGEST), length);
  }

  byte[] bytes() {
    return Arrays.copyOfRange(ALL, offset, offset + length);
  }

  ByteBuffer view() {
    return ByteBuffer.wrap(ALL, offset, length);
  }
}

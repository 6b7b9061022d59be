package dev.dovetail.engine.internal.telemetry.host;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * G1's Remark and Cleanup pauses, which no management bean reports before Java 20. HotSpot counts
 * them in the file that {@code jstat} reads, unless {@code -XX:-UsePerfData} or {@code
 * -XX:+PerfDisableSharedMem} is set.
 */
final class ConcurrentCyclePauses {
  static final String NAME = "G1 Concurrent GC";

  private static final String COUNTER = "sun.gc.collector.2.";

  // Offsets in the file's header, and in each entry.
  private static final int FIRST_ENTRY = 24;
  private static final int ENTRY_COUNT = 28;
  private static final int NAME_OFFSET = 4;
  private static final int DATA_OFFSET = 16;

  private final ByteBuffer counters;
  private final int time;
  private final int count;
  private final int frequency;

  private ConcurrentCyclePauses(ByteBuffer counters, int time, int count, int frequency) {
    this.counters = counters;
    this.time = time;
    this.count = count;
    this.frequency = frequency;
  }

  /** Returns null if this JVM does not share its counters. */
  static @Nullable ConcurrentCyclePauses open() {
    Path file =
        Path.of(
            "/tmp",
            "hsperfdata_" + System.getProperty("user.name"),
            Long.toString(ProcessHandle.current().pid()));
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer counters =
          channel
              .map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
              .order(ByteOrder.nativeOrder());
      return new ConcurrentCyclePauses(
          counters,
          find(counters, COUNTER + "time"),
          find(counters, COUNTER + "invocations"),
          find(counters, "sun.os.hrt.frequency"));
    } catch (IOException | IndexOutOfBoundsException e) {
      System.getLogger(GcWatch.class.getName())
          .log(System.Logger.Level.DEBUG, "G1's Remark and Cleanup pauses are unknown", e);
      return null;
    }
  }

  long count() {
    return counters.getLong(count);
  }

  long totalNanos() {
    return (long) ((double) counters.getLong(time) * 1e9 / (double) counters.getLong(frequency));
  }

  private static int find(ByteBuffer counters, String name) throws IOException {
    ByteBuffer wanted = StandardCharsets.US_ASCII.encode(name + "\0");
    int entry = counters.getInt(FIRST_ENTRY);
    for (int left = counters.getInt(ENTRY_COUNT);
        left > 0;
        left--, entry += counters.getInt(entry)) {
      if (counters
          .slice(entry + counters.getInt(entry + NAME_OFFSET), wanted.remaining())
          .equals(wanted)) {
        return entry + counters.getInt(entry + DATA_OFFSET);
      }
    }
    throw new IOException("there is no counter " + name);
  }
}

package dev.dovetail.engine.internal.telemetry.host;

import dev.dovetail.engine.internal.telemetry.trace.HostProbe;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the JVM and Linux's files. What another system does not tell is unknown. */
public final class LinuxProbe implements HostProbe {
  private static final Pattern THROTTLED = Pattern.compile("throttled_(usec|time) ([0-9]+)");

  private final long host;
  private final long process;

  /** Set by the watch, because loading the management classes is slow. */
  private volatile @Nullable ThreadMXBean threads;

  /** Takes the name of the rank's host, for a system that has no boot id. */
  public LinuxProbe(String hostName) {
    String bootId = read("/proc/sys/kernel/random/boot_id");
    this.host = (bootId.isEmpty() ? hostName : bootId).hashCode();
    // Containers of one host may have equal process ids.
    this.process =
        Objects.hash(
            host,
            ProcessHandle.current().pid(),
            read("/proc/self/cgroup"),
            hostName,
            System.identityHashCode(LinuxProbe.class));
  }

  void loadThreadClock() {
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    threads = bean.isCurrentThreadCpuTimeSupported() ? bean : null;
  }

  /** Ranks that are bound to different cores of one host do not compete. */
  @Override
  public long host() {
    return Objects.hash(
        host,
        read("/proc/self/status")
            .lines()
            .filter(line -> line.startsWith("Cpus_allowed:"))
            .findFirst()
            .orElse(""));
  }

  @Override
  public long process() {
    return process;
  }

  @Override
  public int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public long cpuNanos() {
    ThreadMXBean bean = threads;
    return bean == null ? 0 : Math.max(0, bean.getCurrentThreadCpuTime());
  }

  /**
   * A virtual thread has no CPU time, and the kernel would answer for whichever carrier it is on.
   */
  @Override
  public long runDelayNanos() {
    if (cpuNanos() == 0) {
      return 0;
    }
    String line = read("/proc/thread-self/schedstat");
    int start = line.indexOf(' ') + 1;
    int end = line.indexOf(' ', start);
    return end < 0 ? 0 : Long.parseLong(line, start, end, 10);
  }

  /** Returns how long the CPU quota of the process's control group has held it back in all. */
  long throttledNanos() {
    for (String line : read("/proc/self/cgroup").lines().toList()) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3
          && (fields[1].isEmpty() || List.of(fields[1].split(",", -1)).contains("cpu"))) {
        String root = "/sys/fs/cgroup/" + fields[1];
        // A container may see its own group at the root.
        Matcher throttled =
            THROTTLED.matcher(read(root + fields[2] + "/cpu.stat") + read(root + "/cpu.stat"));
        if (throttled.find()) {
          return Long.parseLong(throttled.group(2))
              * (throttled.group(1).equals("usec") ? 1000 : 1);
        }
      }
    }
    return 0;
  }

  /** Not through a channel, which an interrupt of the user's thread would close. */
  private static String read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      byte[] bytes = new byte[file.endsWith("schedstat") ? 64 : 4096];
      return new String(bytes, 0, Math.max(0, in.read(bytes)), StandardCharsets.ISO_8859_1);
    } catch (IOException | SecurityException absent) {
      return "";
    }
  }
}

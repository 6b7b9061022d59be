package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who writes a spill file, as its name tells a later sweep.
 *
 * <pre>
 * dovetail-PID-START-SCOPE-(local|shared)-RANDOM.spill
 * </pre>
 *
 * @param scope a hash of host name, boot and PID namespace: where the process id has its meaning
 * @param local whether the writer found the folder on a local file system
 */
record SpillFileName(long pid, long startMillis, String scope, boolean local) {
  static final String UNKNOWN_SCOPE = "0".repeat(16);

  private static final Pattern NAME =
      Pattern.compile(
          "dovetail-(\\d{1,18})-(\\d{1,18})-([0-9a-f]{16})-(local|shared)-[0-9a-f]{16}\\.spill");
  private static final Set<String> LOCAL_FILE_SYSTEMS =
      Set.of(
          "ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "ramfs", "overlay",
          "apfs", "hfs", "ufs", "ntfs");

  /** This process as a writer in {@code folder}. */
  static SpillFileName ofThisProcess(Path folder) {
    ProcessHandle self = ProcessHandle.current();
    long started = self.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    return new SpillFileName(self.pid(), started, currentScope(), isLocal(folder));
  }

  /** Null if this is not a spill file's name. */
  static @Nullable SpillFileName parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return null;
    }
    return new SpillFileName(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)),
        parts.group(3),
        parts.group(4).equals("local"));
  }

  String format(long random) {
    return String.format(
        Locale.ROOT,
        "dovetail-%d-%d-%s-%s-%016x.spill",
        pid,
        startMillis,
        scope,
        local ? "local" : "shared",
        random);
  }

  /**
   * Whether finding this writer's file unlocked would prove it dead. One kernel sees all the locks
   * on a local file system, those of its containers too. On any other, a lock may be invisible, so
   * the process itself must be seen to be gone.
   */
  boolean isDeadIfUnlocked(SpillFileName sweeper) {
    if (pid == sweeper.pid && startMillis == sweeper.startMillis) {
      // Closing any descriptor of a file drops all of a process's POSIX locks on it.
      return false;
    }
    return (local && sweeper.local)
        || (!scope.equals(UNKNOWN_SCOPE)
            && scope.equals(sweeper.scope)
            && ProcessHandle.of(pid).isEmpty());
  }

  private static String currentScope() {
    try {
      String identity =
          Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).toString()
              + Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id"))
              + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
      UUID hash = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
      return String.format("%016x", hash.getMostSignificantBits());
    } catch (IOException notLinux) {
      return UNKNOWN_SCOPE;
    }
  }

  private static boolean isLocal(Path folder) {
    try {
      return LOCAL_FILE_SYSTEMS.contains(
          Files.getFileStore(folder).type().toLowerCase(Locale.ROOT));
    } catch (IOException unknown) {
      return false;
    }
  }
}

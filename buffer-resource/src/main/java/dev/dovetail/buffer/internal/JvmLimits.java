package dev.dovetail.buffer.internal;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What the JVM and its container allow. */
public final class JvmLimits {
  /** A direct buffer, its cleaner or arena, its block and the engine's chunk around it. */
  private static final int HEAP_BYTES_A_BUFFER = NativeMemory.FROM_ARENAS ? 480 : 300;

  private JvmLimits() {}

  /** The budget of each of {@code ranksInJvm} ranks when none is set. */
  public static long defaultLimit(int ranksInJvm) {
    return defaultLimit(directBytes(), machineBytes(), heapBytes(), ranksInJvm);
  }

  /** Leaves a quarter of direct memory to other code, and half of what the heap does not claim. */
  static long defaultLimit(long directBytes, long machineBytes, long heapBytes, int ranksInJvm) {
    if (ranksInJvm < 1) {
      throw new IllegalArgumentException("a JVM runs at least 1 rank, not " + ranksInJvm);
    }
    long besideHeap = Math.max(machineBytes - heapBytes, machineBytes / 8);
    return Math.min(directBytes / 4 * 3, besideHeap / 2) / ranksInJvm;
  }

  static long maxBuffers() {
    return heapBytes() / 4 / HEAP_BYTES_A_BUFFER;
  }

  /** The direct memory that this JVM allows all its ranks, and all other code, together. */
  public static long directBytes() {
    try {
      var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      long set = vm == null ? 0 : Long.parseLong(vm.getVMOption("MaxDirectMemorySize").getValue());
      return set > 0 ? set : heapBytes();
    } catch (IllegalArgumentException | LinkageError notHotSpot) {
      return heapBytes();
    }
  }

  /** The container's limit, or else physical memory. */
  private static long machineBytes() {
    try {
      return ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system
          ? system.getTotalMemorySize()
          : Long.MAX_VALUE;
    } catch (LinkageError noManagementModule) {
      return Long.MAX_VALUE;
    }
  }

  private static long heapBytes() {
    return Runtime.getRuntime().maxMemory();
  }
}

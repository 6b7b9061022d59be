package dev.dovetail.buffer.internal;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.buffer.MemoryException;
import dev.dovetail.stats.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Another JVM, with 8 MiB of direct memory and no flag for Chronicle. It answers in one line. */
final class Child {
  private Child() {}

  static Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:MaxDirectMemorySize=8m", "-XX:TieredStopAtLevel=1", "-Xmx64m"));
    // Memory from arenas, which Java 25 uses otherwise, is not limited by MaxDirectMemorySize.
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  static String answer(Process child) throws IOException {
    return child.inputReader().readLine();
  }

  public static void main(String[] arguments) throws Exception {
    Memory memory = new Memory(Statistics.create(), Platform.system(() -> {}), 64 << 20);
    BufferResource resource = Buffers.resourceOver(memory);
    switch (arguments[0]) {
      case "spill" -> {
        memory.configure(64 << 20, 0, Path.of(arguments[1]), Duration.ofMinutes(1));
        SpillFilesTest.write(memory, new byte[10]);
        System.out.println("spilled");
        System.in.readAllBytes();
      }
      case "exhaust" -> {
        resource.allocate(5 << 20).close();
        resource.allocate(6 << 20).close();
        try {
          resource.allocate(10 << 20).close();
        } catch (MemoryException e) {
          long held = memory.usage().usedBytes() + memory.usage().reservedBytes();
          System.out.println(
              "default " + JvmLimits.defaultLimit(2) + ", held " + held + ", " + e.getMessage());
        }
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }
}

package dev.dovetail.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.stats.Statistics;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Chronicle initializes once a JVM, and differently under JUnit, so each case has a JVM. */
class ChronicleHostTest {
  private static final String RELEASER = "threads [background~resource~releaser]";

  @TempDir Path parent;
  private Path folder;
  private String classPath = System.getProperty("java.class.path");

  @BeforeEach
  void plantAFileAboveTheWorkingFolder() throws IOException {
    Files.writeString(parent.resolve("system.properties"), "planted=above");
    folder = Files.createDirectory(parent.resolve("work"));
  }

  @Test
  void theFirstViewPrintsNothingStartsNoThreadAndChangesNoProperty() throws Exception {
    assertThat(run("view")).containsExactly("read 42", "properties []", "threads []");
  }

  @Test
  void aFileInTheWorkingFolderIsNotLoadedEither() throws Exception {
    Files.writeString(folder.resolve("system.properties"), "planted=here");
    assertThat(run("view")).contains("properties []");
  }

  @Test
  void jnaAndJnrAreNotDependencies() {
    assertThat(classPath).contains("chronicle-bytes").doesNotContain("jna-", "jnr-", "jffi-");
  }

  @Test
  void aHostThatNamesItsFileGetsChroniclesOwnBehaviour() throws Exception {
    assertThat(run("view", "-Dsystem.properties=../system.properties"))
        .contains("read 42", RELEASER)
        .anyMatch(line -> line.contains("planted=above"));
  }

  @Test
  void aHostThatDependsOnChronicleItselfGetsItsOwnBehaviour() throws Exception {
    Path jnr = parent.resolve("jnr");
    Files.createFile(Files.createDirectories(jnr.resolve("jnr/ffi")).resolve("Runtime.class"));
    classPath += File.pathSeparator + jnr;
    assertThat(run("view")).contains(RELEASER).anyMatch(line -> line.contains("planted=above"));
  }

  @Test
  void aHostThatUsedChronicleFirstKeepsWhatItLoaded() throws Exception {
    assertThat(run("first"))
        .contains("read 42", RELEASER)
        .anyMatch(line -> line.contains("planted=above"));
  }

  @Test
  void aSettingOfTheHostIsObeyedAndKept() throws Exception {
    assertThat(run("view", "-Dbackground.releaser=true")).contains("properties []", RELEASER);
  }

  @Test
  void theHostCanGoOnToUseChronicleAndItsResourcesAreReleased() throws Exception {
    assertThat(
            run(
                "later",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED"))
        .contains("released", "mapped 7");
  }

  private List<String> run(String mode, String... flags) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dsun.misc.unsafe.memory.access=allow"));
    command.addAll(List.of(flags));
    command.addAll(List.of("-cp", classPath, Host.class.getName(), mode));
    Path output = parent.resolve("output");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    // The JVM prints a line for each of these.
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    Process host = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(host.waitFor(1, TimeUnit.MINUTES)).isTrue();
      assertThat(host.exitValue()).as(Files.readString(output)).isZero();
      return Files.readAllLines(output);
    } finally {
      host.destroyForcibly().waitFor();
    }
  }

  /** Prints which properties and threads a view changed. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws Exception {
      try (BufferResource resource = BufferResource.create(Statistics.create(), 1 << 20);
          Buffer buffer = resource.allocate(8)) {
        Set<String> properties = properties();
        Set<String> threads = threads();
        if (arguments[0].equals("first")) {
          Jvm.init();
          BackgroundResourceReleaser.releasePendingResources();
        }
        buffer.write(bytes -> bytes.writeLong(42));
        System.out.println("read " + buffer.read(bytes -> bytes.readLong()));
        System.out.println("properties " + difference(properties, properties()));
        System.out.println("threads " + difference(threads, threads()));
      }
      if (arguments[0].equals("later")) {
        BackgroundResourceReleaser.run(() -> System.out.println("released"));
        try (MappedBytes mapped = MappedBytes.mappedBytes(new File("mapped"), 64 << 10)) {
          System.out.println("mapped " + mapped.writeLong(7).readLong());
        }
      }
    }

    private static Set<String> properties() {
      Set<String> all = new HashSet<>();
      System.getProperties().forEach((key, value) -> all.add(key + "=" + value));
      return all;
    }

    private static Set<String> threads() {
      Set<String> all = new HashSet<>();
      Thread.getAllStackTraces().keySet().forEach(thread -> all.add(thread.getName()));
      return all;
    }

    private static Set<String> difference(Set<String> before, Set<String> after) {
      Set<String> changed = new TreeSet<>(before);
      changed.addAll(after);
      changed.removeIf(entry -> before.contains(entry) && after.contains(entry));
      return changed;
    }
  }
}

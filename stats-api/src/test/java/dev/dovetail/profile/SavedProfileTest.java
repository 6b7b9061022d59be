package dev.dovetail.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.buffer.BufferResource;
import dev.dovetail.stats.Statistics;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs programs in a JVM that has this module on its class path and no other library. */
class SavedProfileTest {
  @TempDir Path folder;

  static final class PrintVerdict {
    public static void main(String[] args) throws IOException {
      System.out.print(RunReport.read(Path.of(args[0])).verdict());
    }
  }

  static final class CreateBuffers {
    public static void main(String[] args) {
      BufferResource.create(Statistics.create(), Long.parseLong(args[0])).close();
    }
  }

  /** Returns a folder of reports that release 0.1.0 wrote. */
  static Path saved(String name) {
    return Path.of(System.getProperty("dovetail.root", ".."), "tests/examples/saved/0.1.0", name);
  }

  @Test
  void aProgramPrintsTheVerdictOfASavedProfile() throws Exception {
    assertThat(run(PrintVerdict.class, saved("profile").toString(), 0))
        .isEqualTo(
            "Verdict: no rank or link stands out in the totals; these reports have no trace to replay");
  }

  @Test
  void aProgramThatAsksForBuffersIsToldWhichJarItLacks() throws Exception {
    assertThat(run(CreateBuffers.class, "1048576", 1))
        .contains("IllegalStateException: buffers need dovetail-buffer-resource");
  }

  private String run(Class<?> program, String argument, int exitStatus) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = location(RunReport.class) + File.pathSeparator + location(program);
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(java, "-cp", classPath, program.getName(), argument);
    Process child = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(child.waitFor(1, TimeUnit.MINUTES)).isTrue();
    } finally {
      child.destroyForcibly();
    }
    String text = Files.readString(output);
    assertThat(child.exitValue()).as(text).isEqualTo(exitStatus);
    return text;
  }

  private static Path location(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}

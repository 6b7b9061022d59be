package dev.dovetail.simulation.fuzz;

import com.code_intelligence.jazzer.Jazzer;
import dev.dovetail.engine.internal.channel.compress.BlockFuzzer;
import dev.dovetail.engine.internal.channel.tcp.HandshakeFuzzer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The fuzz targets, and the command that runs one under Jazzer. */
public enum Target {
  FRAME(FrameFuzzer.class),
  BLOCK(BlockFuzzer.class),
  HANDSHAKE(HandshakeFuzzer.class),
  SNAPSHOT(SnapshotFuzzer.class),
  REPORT(ReportFuzzer.class);

  private final Class<?> fuzzer;

  Target(Class<?> fuzzer) {
    this.fuzzer = fuzzer;
  }

  /** Takes a target's name, the seconds to run, and a folder for its corpus and findings. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments.length != 3) {
      System.err.println("usage: frame|block|handshake|snapshot|report SECONDS FOLDER");
      System.exit(2);
    }
    Target target = valueOf(arguments[0].toUpperCase(Locale.ROOT));
    Path folder = Path.of(arguments[2], arguments[0]);
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<byte[]> samples = target.samples();
    for (int i = 0; i < samples.size(); i++) {
      Files.write(corpus.resolve("sample-" + i), samples.get(i));
    }
    // Making the samples has loaded the engine here, too early for Jazzer to instrument it.
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + target.fuzzer.getName(),
                "--instrumentation_includes=dev.dovetail.**",
                "--instrumentation_excludes=dev.dovetail.simulation.**" + target.excluded(),
                "--reproducer_path=" + folder,
                "-artifact_prefix=" + folder + "/",
                "-max_total_time=" + Integer.parseInt(arguments[1]),
                "-max_len=4096",
                "-timeout=30",
                corpus.toString())
            .inheritIO()
            .start();
    System.exit(jazzer.waitFor());
  }

  List<byte[]> samples() {
    return switch (this) {
      case FRAME -> FrameScript.samples();
      case BLOCK -> BlockFuzzer.samples();
      case HANDSHAKE -> HandshakeFuzzer.samples();
      case SNAPSHOT -> SnapshotFuzzer.samples();
      case REPORT -> ReportFuzzer.samples();
    };
  }

  void test(byte[] input) {
    switch (this) {
      case FRAME -> FrameFuzzer.fuzzerTestOneInput(input);
      case BLOCK -> BlockFuzzer.fuzzerTestOneInput(input);
      case HANDSHAKE -> HandshakeFuzzer.fuzzerTestOneInput(input);
      case SNAPSHOT -> SnapshotFuzzer.fuzzerTestOneInput(input);
      case REPORT -> ReportFuzzer.fuzzerTestOneInput(input);
    }
  }

  /** Counting the branches of the statistics would take most of the time of a whole engine. */
  private String excluded() {
    return this == FRAME ? File.pathSeparator + "dev.dovetail.stats.**" : "";
  }
}

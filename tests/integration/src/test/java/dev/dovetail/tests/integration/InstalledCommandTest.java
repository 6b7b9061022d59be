package dev.dovetail.tests.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive's {@code bin/dovetail} in the environments that it meets, on the tests' own Java. */
class InstalledCommandTest {
  @TempDir static Path home;
  @TempDir Path folder;

  @BeforeAll
  static void install() throws IOException {
    Path sources = Needs.root().resolve("bridges/cli/src/main");
    Path lib = Files.createDirectory(home.resolve("lib"));
    Files.copy(
        sources.resolve("bin/dovetail"),
        Files.createDirectory(home.resolve("bin")).resolve("dovetail"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.copy(
        sources.resolve("resources/dev/dovetail/cli/internal/job/jvm.options"),
        lib.resolve("jvm.options"));
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(lib.resolve("all.jar")), manifest).close();
  }

  @ParameterizedTest
  @CsvSource({
    "JAVA_TOOL_OPTIONS, -XX:+DisableExplicitGC, Serial",
    "JAVA_TOOL_OPTIONS, -XX:+UseG1GC, G1",
    "JDK_JAVA_OPTIONS, \"-XX:+UseParallelGC\", Parallel",
    "JDK_JAVA_OPTIONS, @flags, Parallel",
    "_JAVA_OPTIONS, -XX:+UseParallelGC, Parallel",
    "DOVETAIL_JAVA_OPTS, -XX:+UseG1GC, G1",
    "DOVETAIL_JAVA_OPTS, -XX:-UseSerialGC -XX:+UseG1GC, G1"
  })
  void theCommandAndItsRanksUseTheChosenCollector(String variable, String flags, String collector)
      throws Exception {
    Files.writeString(folder.resolve("flags"), "-XX:+UseParallelGC");
    String log = "-Xlog:gc:file=gc-%p.log ";
    Command.Ended ended =
        installed("\"$0\" exchange --size 5")
            .with("DOVETAIL_JAVA_OPTS", log)
            .with(variable, variable.equals("DOVETAIL_JAVA_OPTS") ? log + flags : flags)
            .run();

    assertThat(ended.status()).as(ended.stderr()).isZero();
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.filter(file -> file.toString().endsWith(".log")))
          .hasSize(3)
          .allSatisfy(file -> assertThat(file).content().contains("Using " + collector));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"LANG=xx_YY.UTF-8", "LC_ALL=xx_YY", "LANG=C.UTF-8 LC_TIME=xx_YY", "LANG=C"})
  void namesAndKeysNeedNotBeAsciiInAnyLocale(String locale) throws Exception {
    // The shell spells the names, since this JVM's own locale may not be able to.
    String script =
        """
        unset LANG LC_ALL LC_CTYPE
        e=$(printf '\\303\\251')
        printf 'cl%s\\n%s\\n' $e $e > $e.csv
        env $1 "$0" shuffle $e.csv --key cl$e --partitions 1 --out $e >/dev/null && cat $e/*.csv
        rm -r $e $e.csv
        """;
    Command.Ended ended = installed(script, locale).run();

    assertThat(ended.stdout().lines()).as(ended.stderr()).containsExactly("clé", "é");
  }

  @Test
  void theJvmWarnsOfNothing() throws Exception {
    Command.Ended ended = installed("\"$0\" shuffle tpch:nation --key n_name --out out").run();

    assertThat(ended.stderr()).isEmpty();
    assertThat(ended.stdout()).contains("25 in, 25 out");
  }

  /** Runs a shell script whose {@code $0} is the command. */
  private Command installed(String script, String... arguments) {
    return Command.of(folder, "sh", "-c", script, home.resolve("bin/dovetail"), List.of(arguments))
        .with("JAVA_HOME", System.getProperty("java.home"));
  }
}

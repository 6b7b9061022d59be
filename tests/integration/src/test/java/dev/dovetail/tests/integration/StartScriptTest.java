package dev.dovetail.tests.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script's decisions, with a stand-in for Maven that "compiles" one text file. */
class StartScriptTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      "$JAVA_HOME/bin/java" $MAVEN_OPTS -version || exit
      echo built >> ../builds
      [ "$(cat stats-api/src/main/Source)" != broken ] || { echo 'does not compile'; exit 1; }
      bin=bridges/cli/target/command/dovetail/dovetail/bin
      mkdir -p $bin
      printf '#!/bin/sh\\necho "%s $PWD $1"\\n' "$(cat stats-api/src/main/Source)" > $bin/dovetail
      chmod +x $bin/dovetail
      """;

  @TempDir Path folder;
  private Path source;

  @BeforeEach
  void makeCheckout() throws IOException {
    Path root = Files.createDirectory(folder.resolve("my checkout"));
    Files.copy(
        Needs.root().resolve("dovetail"),
        root.resolve("dovetail"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(root.resolve("pom.xml"), "");
    source = Files.createDirectories(root.resolve("stats-api/src/main")).resolve("Source");
    Files.writeString(source, "one");
    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("link"), Path.of("../my checkout/dovetail"));
    assertThat(Files.writeString(bin.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
  }

  @Test
  void concurrentCallsThroughALinkShareOneBuildAndKeepTheirFolder() throws Exception {
    try (Running first = script().start();
        Running second = script().start()) {
      for (Running call : new Running[] {first, second}) {
        assertThat(call.awaitExit()).as(call.stderr()).isZero();
        assertThat(call.stdout()).isEqualTo("one " + folder.toRealPath() + " a b\n");
      }
    }
    assertThat(script().run().stderr()).isEmpty();
    assertThat(folder.resolve("builds")).hasContent("built");
  }

  @Test
  void aChangedSourceIsBuiltEvenIfItsTimeIsOld() throws Exception {
    script().run();
    Files.setLastModifiedTime(Files.writeString(source, "two"), FileTime.fromMillis(0));
    assertThat(script().run().stdout()).startsWith("two ");
  }

  @Test
  void aFailedBuildIsShownAndNoOlderOneRunsInItsPlace() throws Exception {
    script().run();
    Files.writeString(source, "broken");
    Command.Ended ended = script().run();
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.stdout()).isEmpty();
    assertThat(ended.stderr()).contains("does not compile", "the build failed");
  }

  @Test
  void theBuildAcceptsACollectorThatTheUserChose() throws Exception {
    Command.Ended ended = script().with("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC").run();
    assertThat(ended.stdout()).as(ended.stderr()).startsWith("one ");
  }

  private Command script() {
    return Command.of(folder, folder.resolve("bin/link"), "a b")
        .with("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"))
        .with("JAVA_HOME", System.getProperty("java.home"))
        .with("MAVEN_OPTS", "");
  }
}

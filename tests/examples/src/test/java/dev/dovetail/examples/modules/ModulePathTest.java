package dev.dovetail.examples.modules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Needs;
import dev.dovetail.testing.RedisServer;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the modules in {@code src/test/resources/programs}, and runs them as a user would. */
class ModulePathTest {
  private static final Path JDK = Path.of(System.getProperty("java.home"));
  private static final Path EXAMPLES = Needs.root().resolve("tests/examples");

  private static final String STATS = "stats-api";
  private static final String CHRONICLE = "chronicle-bytes|chronicle-core|posix";
  private static final String CORE =
      STATS + "|buffer-resource|shuffle-engine|disruptor|slf4j-api|jspecify|" + CHRONICLE;
  private static final String BRIDGES =
      "bridges/(json|micrometer|profile|prometheus)|jackson-(core|databind|annotations)"
          + "|simpleclient\\w*|micrometer-\\w+|HdrHistogram";
  private static final String REDIS =
      "bridges/redis|jedis|redis-authx-core|gson|commons-pool2|org/json/json";

  @TempDir Path folder;

  @Test
  void aModuleThatRequiresOnlyTheStatisticsReadsASavedProfile() throws Exception {
    String saved = EXAMPLES.resolve("saved/0.1.0/profile").toString();
    assertThat(run(JDK, "-p", compile("verdict", STATS), "-m", "verdict/verdict.Main", saved))
        .containsExactly(
            "Verdict: no rank or link stands out in the totals; these reports have no trace to replay");
  }

  @Test
  void aModuleThatRequiresOnlyTheEngineShufflesWithNoFlag() throws Exception {
    assertShuffled(run(JDK, "-p", compile("shuffle", CORE), "-m", "shuffle/shuffle.Main"));
  }

  @Test
  void aShuffleThatSpillsRunsFromAnImage() throws Exception {
    Path image = link("shuffle", "dev.dovetail.json", "dev.dovetail.profile.page");
    assertShuffled(run(image, "-m", "shuffle/shuffle.Main"));
  }

  @Test
  void anImageHasTheViewOnlyWithChronicleOnTheClassPath() throws Exception {
    Path image = link("buffers", "java.naming");
    assertThat(run(image, "-m", "buffers/buffers.Main"))
        .containsExactly("raw 7", "no net/openhft/chronicle/bytes/Bytes");
    String reads = "--add-reads=buffers=ALL-UNNAMED";
    assertThat(run(image, "-cp", path(CHRONICLE), reads, "-m", "buffers/buffers.Main"))
        .contains("raw 7", "view 42orders");
  }

  @Test
  void aModuleThatRequiresOnlyTheBuffersHasTheViewWithTheFlagOfTheFirstRelease() throws Exception {
    String modules = compile("buffers", CORE);
    assertThat(
            run(JDK, "-p", modules, "--add-modules=ALL-MODULE-PATH", "-m", "buffers/buffers.Main"))
        .contains("raw 7", "view 42orders");
  }

  @Test
  void aModuleThatAlsoRequiresChronicleHasTheViewWithNoFlag() throws Exception {
    Files.writeString(folder.resolve("system.properties"), "jvm.resource.tracing=true");
    assertThat(run(JDK, "-p", compile("view", CORE), "-m", "view/view.Main"))
        .containsExactly("view 42", "tracing null");
  }

  @Test
  void theLightBridgesAndTheViewRunWithNoFlag() throws Exception {
    String modules = compile("bridges", CORE + "|" + BRIDGES);
    assertThat(run(JDK, "-p", modules, "-m", "bridges/bridges.Main"))
        .contains("view 42", "json 5", "micrometer true")
        .contains("scrape true", "push true", "page true", "trace true");
  }

  @Test
  void redisOnlyHasToBeOnTheModulePath() throws Exception {
    try (RedisServer redis = RedisServer.start("")) {
      String modules = compile("meeting", CORE + "|" + REDIS);
      assertThat(
              run(JDK, "-p", modules, "-m", "meeting/meeting.Main", "redis://" + redis.address()))
          .contains("{0=here}");
    }
  }

  private static void assertShuffled(List<String> output) {
    assertThat(output)
        .contains("rank 0: sum 8256, spilled true", "rank 1: sum 8256, spilled true")
        .anyMatch(line -> line.startsWith("Verdict"));
  }

  /** Returns the module path of the program and its libraries. */
  private String compile(String program, String libraries) throws IOException {
    String classes = folder.resolve(program).toString();
    List<String> arguments = new ArrayList<>(List.of("-p", path(libraries), "-d", classes));
    try (Stream<Path> files =
        Files.walk(EXAMPLES.resolve("src/test/resources/programs/" + program))) {
      files.filter(Files::isRegularFile).map(Path::toString).forEach(arguments::add);
    }
    tool("javac", arguments.toArray(String[]::new));
    return classes + File.pathSeparator + path(libraries);
  }

  private Path link(String program, String... moreModules) throws IOException {
    Needs.that(
        Files.isDirectory(JDK.resolve("jmods")), "this JDK has no jmods to link an image of");
    Path image = folder.resolve("image");
    String roots = Stream.concat(Stream.of(program), Stream.of(moreModules)).collect(joining(","));
    tool(
        "jlink",
        "-p",
        compile(program, CORE + "|" + BRIDGES),
        "--add-modules",
        roots,
        "--output",
        image.toString());
    return image;
  }

  /** The entries of this JVM's class path that lie in a folder of one of these names. */
  private static String path(String folders) {
    Pattern wanted = Pattern.compile("/(" + folders + ")/(target|\\d[^/]*)/");
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> wanted.matcher(entry.replace(File.separatorChar, '/')).find())
        .collect(joining(File.pathSeparator));
  }

  private static void tool(String name, String... arguments) {
    var messages = new StringWriter();
    var out = new PrintWriter(messages);
    int status = ToolProvider.findFirst(name).orElseThrow().run(out, out, arguments);
    assertThat(status).as("%s", messages).isZero();
  }

  private List<String> run(Path home, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
    // Java 24 and later would print a warning about Chronicle; no program needs this to run.
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.addAll(List.of(arguments));
    Path output = folder.resolve("output");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended in time").isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readAllLines(output);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }
}

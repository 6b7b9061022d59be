package dev.dovetail.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;

/** The program in docs/spark.md. */
final class ManualExample {
  private ManualExample() {}

  static String page() throws IOException {
    return Files.readString(Needs.root().resolve("docs/spark.md"));
  }

  /** Compiles it, hands its jar to the executors, runs it, and returns what it printed. */
  static String run(SparkSession spark) throws Exception {
    // An executor that starts later fetches the jar too, so it must outlive the test.
    Path folder = Files.createDirectory(Path.of(System.getenv("SPARK_HOME"), "example"));
    Matcher block = Pattern.compile("(?s)```java\n(.*?)```").matcher(page());
    assertThat(block.find()).isTrue();
    String source = Files.writeString(folder.resolve("Orders.java"), block.group(1)).toString();
    Path jar = folder.resolve("orders.jar");
    tool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source);
    tool("jar", "cf", jar.toString(), "-C", folder.toString(), "Orders.class");
    spark.sparkContext().addJar(jar.toString());

    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Object arguments = new String[0];
      loader.loadClass("Orders").getMethod("main", String[].class).invoke(null, arguments);
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }

  private static void tool(String name, String... arguments) {
    ToolProvider tool = ToolProvider.findFirst(name).orElseThrow();
    assertThat(tool.run(System.out, System.err, arguments)).as(name).isZero();
  }
}

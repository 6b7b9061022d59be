package dev.dovetail.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.net.httpserver.HttpServer;
import dev.dovetail.arrow.ArrowBatch;
import dev.dovetail.engine.Engine;
import dev.dovetail.stats.Statistics;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every block of Java in the manual, as it stands but for its port numbers. The
 * page on Spark is left to the module that has Spark on its class path.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SnippetsTest {
  private static final String ARROW_EXAMPLE = ".Repartition";

  private final List<Snippet> snippets = new ArrayList<>();
  private final List<String> pushes = new CopyOnWriteArrayList<>();
  private HttpServer gateway;
  private URLClassLoader loader;

  @BeforeAll
  void compile(@TempDir Path classes) throws IOException {
    gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          pushes.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    gateway.start();
    for (Page page : Page.all()) {
      List<String> blocks = page.name().equals("spark") ? List.of() : page.javaBlocks();
      for (int i = 0; i < blocks.size(); i++) {
        String block =
            blocks
                .get(i)
                .replace("9400", "0")
                .replace(":9091", ":" + gateway.getAddress().getPort());
        snippets.add(Snippet.of(page.name().replace('-', '_') + ".block" + (i + 1), block));
      }
    }
    var messages = new StringWriter();
    List<String> options = List.of("-proc:none", "-d", classes.toString());
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(messages, null, null, options, null, snippets)
            .call();
    assertThat(compiled).as("%s", messages).isTrue();
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader());
  }

  @AfterAll
  void stop() throws IOException {
    gateway.stop(0);
    if (loader != null) {
      loader.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> everyProgramEndsWithoutAnException() {
    return snippets.stream()
        .map(snippet -> snippet.className)
        .filter(name -> !name.endsWith(ARROW_EXAMPLE))
        .map(name -> dynamicTest(name, () -> run(name)));
  }

  @Test
  void theReadmesJobGetsItsChunksBackAndReportsThem() throws Exception {
    assertThat(run("README.block1.Job")).contains("from rank 0", "shuffle-payload-local", "8 KiB");
  }

  @Test
  void theTutorialNamesItsHotKeyAsSkewAndScrapesOneStatistics() throws Exception {
    assertThat(run("tutorial.block1.HotKey"))
        .contains(
            "more than its share of the bytes, since key customer=42 is 50% of the rows",
            "Mended, it took", "dovetail_statistics_instances{rank=\"0\",} 1.0");
  }

  @Test
  void thePushExampleReachesAGatewayEachTime() throws Exception {
    pushes.clear();
    for (Snippet snippet : snippets) {
      if (snippet.getCharContent(false).toString().contains("Pushgateway.to(")) {
        run(snippet.className);
        run(snippet.className);
      }
    }
    assertThat(pushes).hasSize(2).allMatch(path -> path.startsWith("/metrics/job"));
  }

  @Test
  void theArrowExampleReturnsEveryRow() throws Exception {
    List<Integer> customers = new ArrayList<>();
    Consumer<ArrowBatch> output =
        batch -> {
          for (int row = 0; row < batch.root().getRowCount(); row++) {
            customers.add(((IntVector) batch.root().getVector("customer")).get(row));
          }
        };
    try (var allocator = new RootAllocator();
        var input = new ArrowStreamReader(ordersOf(7, 8, 7), allocator);
        Engine engine = Engine.builder().statistics(Statistics.create()).start()) {
      method("arrow.block1" + ARROW_EXAMPLE, "byCustomer")
          .invoke(null, engine, allocator, input, output);
    }
    assertThat(customers).containsExactlyInAnyOrder(7, 8, 7);
  }

  private static ByteArrayInputStream ordersOf(int... customers) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var allocator = new RootAllocator();
        var column = new IntVector("customer", allocator);
        var root = VectorSchemaRoot.of(column);
        var writer = new ArrowStreamWriter(root, null, bytes)) {
      for (int row = 0; row < customers.length; row++) {
        column.setSafe(row, customers[row]);
      }
      root.setRowCount(customers.length);
      writer.writeBatch();
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  /** Returns what the program printed. */
  private String run(String className) throws ReflectiveOperationException {
    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      method(className, "main").invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }

  private Method method(String className, String name) throws ReflectiveOperationException {
    for (Method method : loader.loadClass(className).getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        method.setAccessible(true);
        return method;
      }
    }
    throw new NoSuchMethodException(className + " has no " + name);
  }
}

package dev.dovetail.examples.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.cli.Flags;
import dev.dovetail.engine.Engine;
import dev.dovetail.monitor.Monitor;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.PrometheusNames;
import dev.dovetail.testing.Needs;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the product to the listings in {@code tests/examples/surface}. */
class SurfaceTest {
  /** A whole Java string, or an expansion in a script; a mention in a message is neither. */
  private static final Pattern VARIABLE =
      Pattern.compile("(?<=\")DOVETAIL_\\w+(?=\")|(?<=\\$\\{)DOVETAIL_\\w+");

  @Test
  void theJavaApiIsAsListed() throws IOException {
    check("api", Product.apiTypes().flatMap(Signatures::of).toList());
  }

  @Test
  void theCommandsAndFlagsAreAsListed() throws IOException {
    check("flags", Flags.all());
  }

  @Test
  void theVariablesAreAsListed() throws IOException {
    List<String> variables = new ArrayList<>();
    for (Path source : Product.sources()) {
      VARIABLE.matcher(Files.readString(source)).results().forEach(m -> variables.add(m.group()));
    }
    check("variables", variables);
  }

  @Test
  void theMetricsAreAsListed() throws IOException, IllegalAccessException {
    List<String> metrics = new ArrayList<>();
    for (Field field : Catalogue.class.getFields()) {
      if (field.get(null) instanceof Metric metric) {
        metrics.add(
            "%s %s %s %s"
                .formatted(
                    metric.name(), metric.kind(), metric.unit(), PrometheusNames.exposed(metric)));
      }
    }
    check("metrics", metrics);
  }

  @Test
  void theHttpRoutesAreAsListed() throws IOException, InterruptedException {
    HttpClient client = HttpClient.newHttpClient();
    List<String> routes = new ArrayList<>();
    try (Engine engine = Engine.builder().statistics(Statistics.create()).start();
        var endpoint = PrometheusEndpoint.serve(engine, 0)) {
      listRoutes(client, endpoint.port(), "", routes);
    }
    try (Monitor monitor = Monitor.builder().start()) {
      listRoutes(client, monitor.port(), "monitor ", routes);
    }
    check("routes", routes);
  }

  private static void listRoutes(HttpClient client, int port, String server, List<String> routes)
      throws IOException, InterruptedException {
    String refusal = get(client, port, "/which-paths-are-there").body();
    for (var path : Pattern.compile("/\\w*").matcher(refusal).results().toList()) {
      HttpResponse<String> reply = get(client, port, path.group());
      String type = reply.headers().firstValue("content-type").orElseThrow();
      routes.add("%sGET %s %s %s".formatted(server, path.group(), reply.statusCode(), type));
    }
  }

  @Test
  void aListingGrowsOnlyWhenAskedAndNeverShrinks(@TempDir Path folder) throws IOException {
    Listing listing = new Listing(Files.write(folder.resolve("a.txt"), List.of("old")));

    assertThatThrownBy(() -> listing.check(List.of("old", "young"), false))
        .hasMessageContainingAll("-Dsurface.add", "young");
    assertThatThrownBy(() -> listing.check(List.of("young"), true))
        .hasMessageContainingAll("gone", "old");
    assertThat(Files.readAllLines(listing.file())).containsExactly("old", "young");
  }

  private static HttpResponse<String> get(HttpClient client, int port, String path)
      throws IOException, InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + port + path);
    return client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static void check(String name, Collection<String> offered) throws IOException {
    new Listing(Needs.root().resolve("tests/examples/surface/" + name + ".txt"))
        .check(offered, Boolean.getBoolean("surface.add"));
  }
}

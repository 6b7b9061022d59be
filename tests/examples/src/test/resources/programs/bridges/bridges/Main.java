package bridges;

import com.sun.net.httpserver.HttpServer;
import dev.dovetail.buffer.Buffer;
import dev.dovetail.engine.Engine;
import dev.dovetail.engine.Options;
import dev.dovetail.json.RunDocument;
import dev.dovetail.json.SnapshotJson;
import dev.dovetail.micrometer.StatisticsBinder;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.page.ChromeTrace;
import dev.dovetail.profile.page.RunPage;
import dev.dovetail.prometheus.PrometheusEndpoint;
import dev.dovetail.prometheus.Pushgateway;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class Main {
  public static void main(String[] args) throws Exception {
    Options options = Options.builder().bindHost("127.0.0.1").build();
    try (Engine engine = Engine.startLocal(1, options).get(0);
        var endpoint = PrometheusEndpoint.builder().host("127.0.0.1").port(0).start();
        var binder = new StatisticsBinder(engine.statistics(), 0);
        Buffer buffer = engine.bufferResource().allocate(8)) {
      buffer.write(bytes -> bytes.writeLong(42));
      System.out.println("view " + buffer.read(bytes -> bytes.readLong()));
      engine.statistics().counter(Metric.counter("rows", Unit.COUNT, "Rows read")).add(5);

      var json = SnapshotJson.toNode(engine.statistics().snapshot());
      System.out.println("json " + SnapshotJson.fromNode(json).get("rows").sum());

      var registry = new SimpleMeterRegistry();
      binder.bindTo(registry);
      System.out.println("micrometer " + registry.getMetersAsString().contains("rows"));

      endpoint.attach(engine);
      URI metrics = URI.create("http://127.0.0.1:" + endpoint.port() + "/metrics");
      try (InputStream in = metrics.toURL().openStream()) {
        System.out.println("scrape " + new String(in.readAllBytes()).contains("rows_total"));
      }
      System.out.println("push " + push(engine));

      RunDocument.write(RunReport.of(List.of(engine.report())), Path.of("run.json"));
      RunReport run = RunDocument.read(Path.of("run.json"));
      System.out.println("page " + RunPage.html(run, "run").contains("<style"));
      ChromeTrace.write(run, Path.of("trace.json"));
      System.out.println(
          "trace " + Files.readString(Path.of("trace.json")).contains("traceEvents"));
    }
  }

  private static boolean push(Engine engine) throws Exception {
    HttpServer gateway = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    gateway.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    gateway.start();
    try {
      URI address = URI.create("http://127.0.0.1:" + gateway.getAddress().getPort());
      return Pushgateway.to(address, "job").push(engine);
    } finally {
      gateway.stop(0);
    }
  }
}

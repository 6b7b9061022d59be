package dev.dovetail.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.testing.Needs;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("smoke")
class LiveSettingsTest {
  @Test
  void underDynamicAllocationTheWaitForExecutorsIsNamed() throws Exception {
    try (LocalCluster cluster =
        new LocalCluster(
            Map.of(
                "spark.dynamicAllocation.enabled",
                "true",
                "spark.dynamicAllocation.shuffleTracking.enabled",
                "true"))) {
      SparkSession spark = cluster.newSession();
      DriverClient driver = new DriverClient(spark);

      JsonNode query =
          driver.explain(
              "cold",
              () -> spark.range(0, 1000, 1, 4).selectExpr("id % 7 k").distinct().collectAsList());

      assertThat(query.get("findings").findValuesAsText("cause"))
          .as(query.toString())
          .contains("executor-start");
    }
  }

  @Test
  void aBadSettingOrAnUnusableAddressIsSaidOnceAndTheJobGoesOn() throws Exception {
    try (LoggedLines log = new LoggedLines();
        SparkSession spark =
            local()
                .config("spark.dovetail.slow.query", "soon")
                .config("spark.dovetail.ui.host", "[no address")
                .getOrCreate()) {
      assertThat(spark.range(10).count() + spark.range(10).count()).isEqualTo(20);

      assertThat(log.messages)
          .filteredOn(message -> message.contains("the job goes on"))
          .satisfiesExactly(
              first -> assertThat(first).contains("spark.dovetail.slow.query", "soon"),
              second -> assertThat(second).contains("cannot serve its page on [no address"));
    }
  }

  @Test
  void aPortInUseIsPassedOverAndFreedAtTheEnd() throws Exception {
    int port;
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        SparkSession spark =
            local().config("spark.dovetail.ui.port", taken.getLocalPort()).getOrCreate()) {
      port = URI.create(spark.sparkContext().conf().get("spark.dovetail.ui.url")).getPort();
      assertThat(port).isGreaterThan(taken.getLocalPort());
      DriverClient driver = new DriverClient(spark);
      driver.explain("count", () -> spark.range(10).count());

      Process check =
          new ProcessBuilder(Needs.program("promtool").toString(), "check", "metrics")
              .redirectErrorStream(true)
              .start();
      try (OutputStream in = check.getOutputStream()) {
        in.write(driver.get("/metrics").getBytes(UTF_8));
      }
      assertThat(new String(check.getInputStream().readAllBytes(), UTF_8)).isEmpty();
      assertThat(check.waitFor()).isZero();
      assertThat(driver.metric("dovetail_spark_query_seconds_count")).isEqualTo(1);
    }
    try (ServerSocket again = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThat(again.isBound()).isTrue();
    }
  }

  private static SparkSession.Builder local() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.plugins", DovetailPlugin.class.getName());
  }
}

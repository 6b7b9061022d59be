package dev.dovetail.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Reads what the plugin serves from a driver. */
final class DriverClient {
  private final SparkSession spark;

  DriverClient(SparkSession spark) {
    this.spark = spark;
  }

  String get(String path) throws IOException {
    try (InputStream in =
        URI.create(spark.sparkContext().conf().get("spark.dovetail.ui.url"))
            .resolve(path)
            .toURL()
            .openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  JsonNode document() throws IOException {
    return new ObjectMapper().readTree(get("/job"));
  }

  /** Runs work under a description, and returns its query or job once that is judged. */
  JsonNode explain(String description, Runnable work) {
    spark.sparkContext().setJobDescription(description);
    work.run();
    spark.sparkContext().setJobDescription(null);
    return awaitQuery(description, "succeeded");
  }

  JsonNode awaitQuery(String description, String state) {
    return await()
        .atMost(LocalCluster.PATIENCE)
        .until(
            () ->
                document().findParents("description").stream()
                    .filter(
                        query ->
                            query.get("description").asText().equals(description)
                                && query.get("state").asText().equals(state))
                    .findAny(),
            Optional::isPresent)
        .orElseThrow();
  }

  /** Returns the sum of the series that start with a text. */
  double metric(String prefix) throws IOException {
    return get("/metrics")
        .lines()
        .filter(line -> line.startsWith(prefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}

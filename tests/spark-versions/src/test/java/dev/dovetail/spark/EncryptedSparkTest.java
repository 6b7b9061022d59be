package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.testing.Certificate;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsSpark4
class EncryptedSparkTest {
  @Test
  void rowsMoveOnlyUnderTlsWhenSparkEncryptsItsOwn(@TempDir Path folder) throws Exception {
    Certificate job = Certificate.create(folder, "job");
    try (var cluster =
        new LocalCluster(
            Map.of(
                "spark.authenticate",
                "true",
                "spark.authenticate.secret",
                "for-this-test",
                "spark.network.crypto.enabled",
                "true"))) {
      SparkSession spark = cluster.newSession();
      spark.conf().set("spark.dovetail.ranks", "4");
      spark.conf().set("spark.dovetail.attempts", "1");
      assertThatThrownBy(() -> DovetailSpark.repartition(spark.range(100), 6, "id"))
          .hasStackTraceContaining(
              "spark.network.crypto.enabled is on, so rows are not sent in the clear");

      spark.conf().set("spark.dovetail.tls.key.store", job.store().toString());
      spark.conf().set("spark.dovetail.tls.password", Certificate.PASSWORD);
      try (var run = DovetailSpark.repartition(spark.range(100), 6, "id")) {
        assertThat(run.result().collectAsList())
            .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 100).boxed().toList());
      }
    }
  }
}

package dev.dovetail.spark.internal.compat;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkVersionTest {
  @ParameterizedTest
  @ValueSource(strings = {"4.0.0", "4.1.4-vendor-1", "4.3.9"})
  void aRepartitionIsAllowed(String version) {
    assertThatCode(new SparkVersion(version)::checkSupportsRepartition).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.5.10", "4.4.0", "4.10.0", "5.0.0-preview1", "<unknown>"})
  void aRepartitionIsRefusedWithTheVersionsFoundAndSupported(String version) {
    assertThatIllegalStateException()
        .isThrownBy(new SparkVersion(version)::checkSupportsRepartition)
        .withMessageContainingAll("Spark " + version, "4.0 to 4.3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.5.0", "4.0.5", "5.0.0"})
  void aFunctionIsAllowed(String version) {
    assertThatCode(new SparkVersion(version)::checkSupportsRun).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.4.8", "3.4.4"})
  void aFunctionIsRefusedWithTheVersionsFoundAndSupported(String version) {
    assertThatIllegalStateException()
        .isThrownBy(new SparkVersion(version)::checkSupportsRun)
        .withMessageContainingAll("Spark " + version, "3.5 and later");
  }
}

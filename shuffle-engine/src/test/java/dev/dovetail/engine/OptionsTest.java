package dev.dovetail.engine;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.testing.Needs;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private static final Map<String, String> EVERY_VARIABLE =
      Map.ofEntries(
          entry("DOVETAIL_MEMORY_LIMIT", "64MiB"),
          entry("DOVETAIL_MAX_CHUNK_SIZE", "1kB"),
          entry("DOVETAIL_SPILL_DIR", "spill here"),
          entry("DOVETAIL_TIMEOUT", "30s"),
          entry("DOVETAIL_PEER_TIMEOUT", "500ms"),
          entry("DOVETAIL_START_TIMEOUT", "2min"),
          entry("DOVETAIL_CHECKSUMS", "off"),
          entry("DOVETAIL_STATISTICS", "0"),
          entry("DOVETAIL_PROFILE", "FALSE"),
          entry("DOVETAIL_PROFILE_DIR", "profile"),
          entry("DOVETAIL_DUMP_DIR", "dumps"),
          entry("DOVETAIL_MONITOR", "my_monitor:9500"),
          entry("DOVETAIL_RANKS_IN_JVM", "4"),
          entry("DOVETAIL_GC_EVERY_STEPS", "10"),
          entry("DOVETAIL_GC_FREE_HEAP_BELOW", "25%"),
          entry("DOVETAIL_BIND_HOST", "[::1]"),
          entry("DOVETAIL_ADVERTISED_HOST", "host-a"),
          entry("DOVETAIL_TRANSPORT", "SHM"),
          entry("DOVETAIL_COMPRESSION", "auto"),
          entry("DOVETAIL_PORT", "7000"));

  @Test
  void variablesGiveTheSameOptionsAsCode() {
    Options fromCode =
        Options.builder()
            .memoryLimit(64 << 20)
            .maxChunkSize(1000)
            .spillDirectory(Path.of("spill here"))
            .timeout(Duration.ofSeconds(30))
            .peerTimeout(Duration.ofMillis(500))
            .startTimeout(Duration.ofMinutes(2))
            .checksums(false)
            .statisticsEnabled(false)
            .profile(false)
            .profileDirectory(Path.of("profile"))
            .dumpDirectory(Path.of("dumps"))
            .monitor("http://my_monitor:9500/")
            .ranksInJvm(4)
            .gcEverySteps(10)
            .gcFreeHeapBelow(0.25)
            .bindHost("::1")
            .advertisedHost("host-a")
            .sharedMemory(true)
            .compression("auto")
            .port(7000)
            .build();
    assertThat(Options.fromEnvironment(EVERY_VARIABLE))
        .isEqualTo(fromCode)
        .hasSameHashCodeAs(fromCode);
  }

  @Test
  void everyOptionHasAVariableSurvivesACopyAndIsDocumented()
      throws IOException, ReflectiveOperationException {
    Map<String, String> variables = new HashMap<>(EVERY_VARIABLE);
    variables.put("DOVETAIL_TLS_KEY_STORE", "job.p12");
    Options copy = Options.fromEnvironment(variables).toBuilder().build();
    String manual = Files.readString(Needs.root().resolve("docs/options.md"));
    List<Method> getters =
        Arrays.stream(Options.class.getDeclaredMethods())
            .filter(
                method ->
                    method.getModifiers() == Modifier.PUBLIC && method.getParameterCount() == 0)
            .filter(
                method -> !List.of("toBuilder", "toString", "hashCode").contains(method.getName()))
            .toList();
    assertThat(getters).hasSize(variables.size());
    for (Method getter : getters) {
      assertThat(getter.invoke(copy))
          .as(getter.getName())
          .isNotEqualTo(getter.invoke(Options.defaults()));
      assertThat(manual).contains("`" + getter.getName() + "`");
    }
    assertThat(manual).contains(variables.keySet());
  }

  @Test
  void anEmptyOrUnknownVariableChangesNothing() {
    assertThat(Options.fromEnvironment(Map.of("DOVETAIL_TIMEOUT", "", "DOVETAIL_RANK", "x")))
        .isEqualTo(Options.defaults());
  }

  @Test
  void optionsDoNotChangeWithTheirBuilder() {
    Options.Builder builder = Options.builder().port(1);
    Options built = builder.build();
    builder.port(2);
    built.toBuilder().port(3);
    assertThat(built.port()).isEqualTo(1);
  }

  @Test
  void thePeerTimeoutIsNeverAboveTheTimeoutAndComesBackWithIt() {
    Options hurried = Options.builder().timeout(Duration.ofSeconds(5)).build();
    assertThat(hurried.peerTimeout()).hasSeconds(5);
    assertThat(hurried.toBuilder().timeout(Duration.ofHours(1)).build().peerTimeout())
        .hasSeconds(15);
  }

  @ParameterizedTest
  @CsvSource({
    "MEMORY_LIMIT,lots",
    "MEMORY_LIMIT,0",
    "MAX_CHUNK_SIZE,4GiB",
    "TIMEOUT,30",
    "TIMEOUT,0s",
    "PEER_TIMEOUT,40000d",
    "CHECKSUMS,maybe",
    "RANKS_IN_JVM,0",
    "GC_EVERY_STEPS,-1",
    "GC_FREE_HEAP_BELOW,20",
    "GC_FREE_HEAP_BELOW,NaN",
    "BIND_HOST,host:80",
    "ADVERTISED_HOST,a b",
    "PORT,65536",
    "PORT,99999999999"
  })
  void aBadValueNamesItsVariable(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Options.fromEnvironment(Map.of("DOVETAIL_" + name, value)))
        .withMessageStartingWith("DOVETAIL_" + name + ": ");
  }

  @ParameterizedTest
  @CsvSource({"host", "host:0", "host:70000", "ftp://host:1", "http://host:1/job", "a b:1"})
  void aMonitorsAddressNeedsAHostAndAPortAndNothingElse(String address) {
    assertThatThrownBy(() -> Options.fromEnvironment(Map.of("DOVETAIL_MONITOR", address)))
        .hasMessageContainingAll("DOVETAIL_MONITOR", "host:9500");
  }

  @Test
  void theMonitorsTokenIsNotShown() {
    assertThat(Options.builder().monitorToken("hush").build().toString()).doesNotContain("hush");
  }
}

package dev.dovetail.engine.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.Options;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
  @ParameterizedTest
  @ValueSource(strings = {"tcp://10.0.0.7:9400", "udp://10.0.0.7:53", "sctp://[fd00::7]:9400"})
  void theLinksOfKubernetesServicesChangeNoOption(String link) {
    Map<String, String> links =
        Map.of(
            "DOVETAIL_PORT",
            link,
            "DOVETAIL_PORT_9400_TCP",
            link,
            "DOVETAIL_PORT_9400_TCP_PORT",
            "9400",
            "DOVETAIL_SERVICE_HOST",
            "10.0.0.7",
            "DOVETAIL_SERVICE_PORT",
            "9400",
            "DOVETAIL_PROFILE_PORT",
            link);

    assertThat(Options.builder().port(7000).fromEnvironment(links).build().port()).isEqualTo(7000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"94OO", ":9400", "10.0.0.7:9400", "tcp://9400", "tcp://host:9400"})
  void aMistypedPortIsRefusedByName(String port) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Options.builder().fromEnvironment(Map.of("DOVETAIL_PORT", port)))
        .withMessageStartingWith("DOVETAIL_PORT: \"" + port + "\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DOVETAIL_TIMEOUT", "DOVETAIL_BIND_HOST"})
  void aLinkIsRefusedWhereKubernetesPutsNone(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Options.builder().fromEnvironment(Map.of(name, "tcp://10.0.0.7:9400")))
        .withMessageStartingWith(name);
  }
}

package dev.dovetail.tests.integration.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.RedisServer;
import dev.dovetail.tests.integration.Command;
import dev.dovetail.tests.integration.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("cluster")
class NamespacesTest {
  private static final int HOSTS = 3;
  private static final String PASSWORD = "redis-password";

  @TempDir Path folder;
  private final List<Running> ranks = new ArrayList<>();
  private Network network;
  private RedisServer redis;

  @BeforeEach
  void createHosts() throws Exception {
    network = new Network(folder);
    network.create(HOSTS);
    redis = RedisServer.start(network.onHub(), Network.HUB_ADDRESS, 6379, PASSWORD);
  }

  @AfterEach
  void removeHosts() throws Exception {
    try {
      for (Running rank : ranks) {
        rank.close();
      }
    } finally {
      if (redis != null) {
        redis.close();
      }
      network.remove();
    }
  }

  @Test
  void ranksOnSeparateHostsMeetInRedisAndFinishUnderPacketLoss() throws Exception {
    List<String> waysToBind = List.of("0.0.0.0", Network.DEVICE, Network.address(2));
    for (int host = 0; host < HOSTS; host++) {
      network.lose(host, 3);
      ranks.add(rank(host, HOSTS).with("DOVETAIL_BIND_HOST", waysToBind.get(host)).start());
    }
    for (int host = 0; host < HOSTS; host++) {
      int lossy = host;
      Running rank = ranks.get(host);
      rank.awaitThat(
          "rounds despite lost packets",
          () -> rank.stdout().contains("round 10") && network.packetsDropped(lossy) >= 10);
    }
    assertThat(redis.call("KEYS", "*")).as("keys go once the ranks are connected").isEmpty();
    Files.createFile(folder.resolve("stop"));
    for (Running rank : ranks) {
      assertThat(rank.awaitExit()).as(rank.stderr()).isZero();
      assertThat(rank.stdout()).endsWith("of 3 finished\n");
    }
  }

  @Test
  void aRankThatIsCutOffIsBlamedByAllOthers() throws Exception {
    for (int host = 0; host < HOSTS; host++) {
      ranks.add(
          rank(host, HOSTS)
              .with("DOVETAIL_BIND_HOST", Network.DEVICE)
              .with("DOVETAIL_PEER_TIMEOUT", "5s")
              .start());
    }
    for (Running rank : ranks) {
      rank.awaitThat("traffic", () -> rank.stdout().contains("round 2"));
    }
    network.cutOff(1);
    for (Running survivor : List.of(ranks.get(0), ranks.get(2))) {
      assertThat(survivor.awaitExit()).isOne();
      assertThat(survivor.stdout()).containsPattern("blamed OptionalInt\\[1] after [1-9]");
      assertThat(survivor.stderr()).contains("rank 1 (" + Network.address(1) + ")");
    }
    assertThat(ranks.get(1).awaitExit()).as("the rank that is cut off ends too").isOne();
  }

  @Test
  void loopbackAdvertisedToAnotherHostIsAnEarlyErrorThatNamesTheAddress() throws Exception {
    for (int host = 0; host < 2; host++) {
      ranks.add(rank(host, 2).with("DOVETAIL_START_TIMEOUT", "1h").start());
    }
    for (Running rank : ranks) {
      assertThat(rank.awaitExit()).isOne();
      assertThat(rank.stderr()).contains("loopback address (127.0.0.1:", "DOVETAIL_BIND_HOST");
    }
    assertThat(redis.call("KEYS", "*")).isEmpty();
  }

  @Test
  void onASlowLinkTheVerdictAdvisesCompressionAndAutoTurnsItOn() throws Exception {
    network.throttle(0, 25);
    network.throttle(1, 25);

    List<String> off = sendText("off");
    assertThat(Long.parseLong(off.get(0))).isGreaterThan(TextRank.PAYLOAD_BYTES);
    assertThat(off.get(1)).contains("try DOVETAIL_COMPRESSION=auto");

    List<String> auto = sendText("auto");
    assertThat(Long.parseLong(auto.get(0))).isLessThan(TextRank.PAYLOAD_BYTES / 2);
    assertThat(auto.get(1)).doesNotContain("DOVETAIL_");
  }

  private List<String> sendText(String compression) throws Exception {
    for (int host = 0; host < 2; host++) {
      ranks.add(
          rank(TextRank.class, host, 2)
              .with("DOVETAIL_BIND_HOST", Network.DEVICE)
              .with("DOVETAIL_COMPRESSION", compression)
              .start());
    }
    for (Running rank : ranks) {
      assertThat(rank.awaitExit()).as(rank.stderr()).isZero();
    }
    return ranks.get(ranks.size() - 1).stdout().lines().toList();
  }

  private Command rank(int host, int count) throws IOException {
    return rank(ShufflingRank.class, host, count);
  }

  private Command rank(Class<?> program, int host, int count) throws IOException {
    return Command.of(folder, network.on(host), Command.javaWords(program))
        .with("DOVETAIL_RANK", host)
        .with("DOVETAIL_RANKS", count)
        .with("DOVETAIL_TOKEN_FILE", Files.writeString(folder.resolve("token-" + host), "token"))
        .with("DOVETAIL_RENDEZVOUS", "redis://" + redis.address())
        .with("DOVETAIL_REDIS_PASSWORD", PASSWORD);
  }
}

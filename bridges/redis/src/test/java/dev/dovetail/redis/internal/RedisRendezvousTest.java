package dev.dovetail.redis.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.tcp.TcpNetwork;
import dev.dovetail.rendezvous.Rendezvous;
import dev.dovetail.testing.Certificate;
import dev.dovetail.testing.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisRendezvousTest {
  private static final String PASSWORD = "p@ss:w/rd+%";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private RedisServer server;
  private Rendezvous redis;

  @BeforeEach
  void startServer() throws IOException {
    server = RedisServer.start(PASSWORD);
    redis =
        Rendezvous.of("redis://" + server.address(), Map.of("DOVETAIL_REDIS_PASSWORD", PASSWORD));
  }

  @AfterEach
  void stopServer() {
    threads.shutdownNow();
    if (server != null) {
      server.close();
    }
  }

  @Test
  void twoJobsShareAServerAndLeaveOnlyTheKeysOfOthers() throws Exception {
    server.call("SET", "dovetail:third:0", "not ours");
    List<Future<Network>> ranks = new ArrayList<>();
    for (int rank = 0; rank < 3; rank++) {
      ranks.add(start(redis, "first", rank, 3, PATIENCE));
      ranks.add(start(redis, "second", rank, 3, PATIENCE));
    }
    for (Future<Network> rank : ranks) {
      rank.get().close();
    }
    assertThat(server.call("KEYS", "*")).containsExactly("dovetail:third:0");
    await().atMost(PATIENCE).until(() -> server.call("CLIENT", "LIST").size() == 1);
  }

  @Test
  void aKeyExpiresSoonAfterItsRankWouldHaveGivenUp() throws Exception {
    try (Rendezvous.Meeting meeting = redis.join("job", 0, 2, PATIENCE)) {
      meeting.publish("entry");
      assertThat(Long.parseLong(server.call("PTTL", "dovetail:job:0").get(0)))
          .isBetween(1L, 70_000L);
    }
  }

  @Test
  void aFailedStartNamesTheMissingRankAndDeletesItsKey() throws Exception {
    assertThatThrownBy(() -> start(redis, "job", 0, 2, Duration.ofSeconds(2)).get())
        .cause()
        .hasMessageContaining("rank 1 did not appear in redis://" + server.address());
    assertThat(server.call("KEYS", "*")).isEmpty();
  }

  @Test
  void aCrashedRunsKeysAreReplaced() throws Exception {
    server.call("SET", "dovetail:job:0", "left over");
    server.call("RPUSH", "dovetail:job:1", "of another type");
    Future<Network> first = start(redis, "job", 0, 2, PATIENCE);
    start(redis, "job", 1, 2, PATIENCE).get().close();
    first.get().close();
    assertThat(server.call("KEYS", "*")).isEmpty();
  }

  @Test
  void aKeyThatAnotherProcessReplacedIsKept() throws Exception {
    try (Rendezvous.Meeting meeting = redis.join("job", 0, 2, PATIENCE)) {
      meeting.publish("ours");
      server.call("SET", "dovetail:job:0", "theirs");
    }
    assertThat(server.call("GET", "dovetail:job:0")).containsExactly("theirs");
  }

  @Test
  void theAddressMayCarryUserPasswordAndDatabase() throws Exception {
    server.call(
        "ACL",
        "SETUSER",
        "job",
        "on",
        ">a@b+%",
        "~dovetail:*",
        "+select",
        "+set",
        "+get",
        "+mget",
        "+del",
        "+watch",
        "+unwatch",
        "+multi",
        "+exec");
    Rendezvous asUser = Rendezvous.of("redis://job:a@b+%25@" + server.address() + "/3", Map.of());
    try (Rendezvous.Meeting meeting = asUser.join("job", 1, 2, PATIENCE)) {
      meeting.publish("entry");
      assertThat(meeting.read(Set.of(0, 1))).isEqualTo(Map.of(1, "entry"));
      assertThat(server.call("-n", "3", "KEYS", "*")).containsExactly("dovetail:job:1");
    }
    assertThat(server.call("-n", "3", "KEYS", "*")).isEmpty();
    assertThat(asUser).hasToString("redis://" + server.address() + "/3");
  }

  @Test
  void aWrongMissingOrUnwantedPasswordIsToldButNeverShown() throws Exception {
    assertThat(failureAt("redis://:hunter2@" + server.address()))
        .hasMessageContaining(server.address())
        .hasMessageContaining("refused the user or the password")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
    assertThat(failureAt("redis://" + server.address()))
        .hasMessageContaining("set DOVETAIL_REDIS_PASSWORD");
    try (RedisServer open = RedisServer.start("")) {
      assertThat(failureAt("redis://:hunter2@" + open.address()))
          .hasMessageContaining("takes no password")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void aServerThatDiesDuringTheStartIsNamed() throws Exception {
    Future<Network> waiting = start(redis, "job", 0, 2, PATIENCE);
    await().atMost(PATIENCE).until(() -> !server.call("KEYS", "*").isEmpty());
    server.close();
    assertThatThrownBy(waiting::get)
        .cause()
        .hasMessageContaining("cannot use redis://" + server.address());
    assertThat(failureAt("redis://" + server.address())).hasMessageContaining("refused");
  }

  @Test
  void aServerThatNeverAnswersEndsTheStartInTime() throws Exception {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Rendezvous silent = Rendezvous.of("redis://127.0.0.1:" + mute.getLocalPort(), Map.of());
      assertThatThrownBy(() -> start(silent, "job", 0, 2, Duration.ofMillis(200)).get())
          .cause()
          .hasMessageContaining("timed out");
    }
  }

  @Test
  void aMalformedAddressIsRefusedWithoutRepeatingIt() {
    for (String uri :
        List.of(
            "redis://:hunter2",
            "redis:/:hunter2@host",
            "redis://:hunter2@host:99999",
            "redis://:hunter2@a b",
            "redis://:hunter2%zz@host",
            "redis://:hunter2@host/x")) {
      assertThatThrownBy(() -> Rendezvous.of(uri, Map.of()))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("Redis address")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
    assertThat(Rendezvous.of("REDIS://:hunter2@[::1]", Map.of())).hasToString("redis://[::1]:6379");
  }

  @Test
  void ranksMeetOverTlsOnlyAtAServerThatIsTrustedUnderItsName(@TempDir Path folder)
      throws Exception {
    Certificate certificate = Certificate.create(folder, "redis");
    SSLContext usual = SSLContext.getDefault();
    try (RedisServer secure = RedisServer.startWithTls(certificate.writePem())) {
      String uri = "rediss://" + secure.address();
      assertThat(failureAt(uri)).hasMessageContaining(uri).hasMessageContaining("certif");

      SSLContext.setDefault(certificate.trusting(certificate));
      Future<Network> first = start(Rendezvous.of(uri, Map.of()), "job", 0, 2, PATIENCE);
      start(Rendezvous.of(uri, Map.of()), "job", 1, 2, PATIENCE).get().close();
      first.get().close();
      assertThat(failureAt(uri.replace("127.0.0.1", "localhost")))
          .hasMessageContaining("matching localhost");
    } finally {
      SSLContext.setDefault(usual);
    }
  }

  private Throwable failureAt(String uri) throws InterruptedException {
    try {
      TcpNetwork.connect(
              request(Rendezvous.of(uri, Map.of()), "job", 0, 2, PATIENCE),
              ChannelChooser.AS_CONNECTED,
              () -> {})
          .close();
    } catch (IOException expected) {
      return expected;
    }
    throw new AssertionError("the start succeeded");
  }

  private Future<Network> start(Rendezvous at, String job, int rank, int ranks, Duration timeout) {
    return threads.submit(
        () ->
            TcpNetwork.connect(
                request(at, job, rank, ranks, timeout), ChannelChooser.AS_CONNECTED, () -> {}));
  }

  private static JoinRequest request(
      Rendezvous at, String job, int rank, int ranks, Duration timeout) {
    return new JoinRequest(
        rank, ranks, job, null, at, "127.0.0.1", Optional.empty(), 0, timeout, () -> {}, 0);
  }
}

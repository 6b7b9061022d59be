package dev.dovetail.engine.internal.channel.tcp;

import static dev.dovetail.engine.internal.channel.tcp.Starts.PATIENCE;
import static dev.dovetail.engine.internal.channel.tcp.Starts.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailedStartTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir Path folder;
  private Starts starts;

  @BeforeEach
  void prepare() {
    starts = new Starts(folder);
  }

  @AfterEach
  void nothingIsLeftInTheFolder() {
    starts.close();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void bothEndsGiveUpInTimeAndNameEveryMissingRank() {
    starts.timeout = Duration.ofMillis(100);
    assertThat(failureOf(starts.start(0, 2)))
        .isEqualTo(
            "rank 0 of job \"job\" could not start within 100 ms: rank 1 did not appear in the"
                + " folder "
                + folder);
    assertThat(failureOf(starts.start(2, 9))).contains("ranks 0, 1, 3-8 did not appear");
  }

  @Test
  void anEntryThatLeadsNowhereOrIsDamagedIsToldFromAnAbsentOne() throws IOException {
    starts.timeout = Duration.ofSeconds(1);
    try (ServerSocket mute = new ServerSocket(0, 1, LOOPBACK);
        Rendezvous.Meeting first = starts.rendezvous.join("job", 0, 4, PATIENCE);
        Rendezvous.Meeting second = starts.rendezvous.join("job", 1, 4, PATIENCE)) {
      first.publish(
          new Endpoint("127.0.0.1", mute.getLocalPort(), true, "here", 1, "secret", 0).entry());
      second.publish("dovetail/9");
      assertThat(failureOf(starts.start(2, 4)))
          .contains(
              "rank 0 did not answer at 127.0.0.1:" + mute.getLocalPort(),
              "rank 1 left an entry that is damaged",
              "rank 3 did not appear")
          .doesNotContain("secret");
    }
  }

  @Test
  void failedStartsLeaveNoDescriptor() throws Exception {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    starts.timeout = Duration.ofMillis(30);
    long before = 0;
    for (int round = 0; round <= 20; round++) {
      Future<TcpMesh> first = starts.start(0, 3);
      assertThat(failureOf(starts.start(1, 3)) + failureOf(first)).contains("2 did not appear");
      before = round == 0 ? system.getOpenFileDescriptorCount() : before;
    }
    assertThat(system.getOpenFileDescriptorCount()).isLessThan(before + 10);
  }

  @Test
  void aPortInUseIsNamedAndEachRankAddsItsNumber() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
      starts.port = taken.getLocalPort() - 1;
      assertThat(failureOf(starts.start(1, 2)))
          .startsWith("rank 1 cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  @Test
  void aLoopbackAddressOfferedToAnotherHostFailsBothRanksEarly() throws IOException {
    // Nothing listens at this address, as nothing would on the other host's loopback interface.
    starts.advertisedHost = Optional.of("127.0.0.2");
    Future<TcpMesh> first = starts.start(0, 2);
    String address = starts.awaitEntry(0).toString();
    starts.stack = "elsewhere";
    for (String failure : List.of(failureOf(starts.start(1, 2)), failureOf(first))) {
      assertThat(failure)
          .contains(
              "cannot start",
              "on another host",
              "loopback address (" + address + ")",
              "DOVETAIL_BIND_HOST");
    }
  }

  @Test
  void aLoopbackEntryThatNeverChangesIsWaitedOutAsALeftover() throws IOException {
    Endpoint own = new Endpoint("host-a", 1, false, "here", 1, "secret", 0);
    Endpoint stale = new Endpoint("127.0.0.1", 1, true, "elsewhere", 2, "secret", 0);

    LoopbackWatch watch =
        new LoopbackWatch(new Member(1, 2, "job", null, own, 0), new Roster(1, 2));
    long hour = Duration.ofHours(1).toNanos();
    for (long now = 0; now <= 2 * hour; now += hour) {
      assertThat(watch.inspect(0, stale, true, now)).isTrue();
      watch.check(now);
    }
    watch.inspect(0, stale.nextRevision(), true, 3 * hour);
    assertThatIOException()
        .isThrownBy(() -> watch.check(4 * hour))
        .withMessageContaining("127.0.0.1:1");
  }

  @Test
  void aSecondProcessThatClaimsARankEndsTheFirst() {
    Future<TcpMesh> first = starts.start(0, 2);
    starts.awaitFile(0);
    Future<TcpMesh> second = starts.start(0, 2);
    assertThat(failureOf(first)).contains("claims the same rank", "DOVETAIL_JOB");
    assertThat(second).isNotDone();
  }

  @Test
  void ranksThatDisagreeOnTheirNumberAreTold() {
    Future<TcpMesh> first = starts.start(0, 2);
    assertThat(failureOf(starts.start(1, 3))).contains("one of 2 ranks, and this rank as one of 3");
    assertThat(first).isNotDone();
  }

  @Test
  void anInterruptEndsTheStart() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> TcpMesh.connect(starts.request(0, 2), () -> {}))
        .isInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
    Future<TcpMesh> waiting = starts.start(0, 2);
    starts.awaitFile(0);
    waiting.cancel(true);
    await().atMost(PATIENCE.dividedBy(2)).until(() -> starts.files().isEmpty());
  }

  @Test
  void aSilentVisitorIsDroppedWhenItsTimeIsUp() throws IOException {

    Member self =
        new Member(0, 2, "job", null, new Endpoint("host-a", 1, false, "here", 1, "secret", 0), 0);
    try (Selector selector = Selector.open();
        ServerSocketChannel listener =
            ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
        SocketChannel inbound = SocketChannel.open(listener.getLocalAddress())) {
      listener.configureBlocking(false);
      Acceptor acceptor =
          new Acceptor(
              self,
              listener,
              selector,
              new Roster(0, 2),
              new SplittableRandom(1),
              starts.strangers::incrementAndGet);
      acceptor.start();
      long before = System.nanoTime();
      selector.select();
      for (SelectionKey key : selector.selectedKeys()) {
        ((HandshakeSocket.Ready) key.attachment()).run();
      }
      acceptor.dropSilent(before + Acceptor.HANDSHAKE_NANOS - 1);
      assertThat(starts.strangers).hasValue(0);
      acceptor.dropSilent(System.nanoTime() + Acceptor.HANDSHAKE_NANOS);
      selector.selectNow();
      assertThat(starts.strangers).hasValue(1);
      assertThat(inbound.socket().getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void anImpossibleRequestIsRefusedAtOnce() {
    starts.advertisedHost = Optional.of("0.0.0.0");
    assertThat(failureOf(starts.start(0, 2))).contains("cannot advertise 0.0.0.0");
    starts.port = 65_535;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> starts.request(0, 2))
        .withMessageContaining("from 1 to 65534");
    starts.rendezvous = null;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> starts.request(0, 2))
        .withMessageContaining("DOVETAIL_RENDEZVOUS");
  }

  @Test
  void amongSeveralAddressesOnlyThatOfTheHostsNameIsAdvertised() throws IOException {
    InetAddress one = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
    InetAddress two = InetAddress.getByAddress(new byte[] {127, 0, 0, 3});
    assertThat(Addresses.choose(List.of(one), Optional::empty)).isEqualTo(one);
    assertThat(Addresses.choose(List.of(one, two), () -> Optional.of(two))).isEqualTo(two);
    assertThatIOException()
        .isThrownBy(() -> Addresses.choose(List.of(one, two), () -> Optional.of(LOOPBACK)))
        .withMessageContaining("[127.0.0.2, 127.0.0.3]");
  }
}

package dev.dovetail.engine.internal.channel.tcp;

import static dev.dovetail.engine.internal.channel.tcp.Starts.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeshTest {
  @TempDir Path folder;
  private Starts starts;

  @BeforeEach
  void prepare() {
    starts = new Starts(folder);
  }

  @AfterEach
  void endStarts() {
    starts.close();
  }

  @Test
  void everyPairGetsOneConnectionAndTheFolderIsLeftAsItWas() throws Exception {
    Path notOurs = Files.writeString(folder.resolve("dovetail-notes"), "keep");
    starts.token = "token";
    List<Future<TcpMesh>> ranks = startAll(6);
    assertWired(ranks);
    TcpMesh first = ranks.get(0).get();
    assertThat(first.host(0)).isEqualTo(first.host(5)).isEqualTo("127.0.0.1");
    assertThat(
            first.listener().isOpen()
                && !first.listener().isBlocking()
                && !first.listener().isRegistered())
        .isTrue();
    assertThat(starts.files()).containsExactly(notOurs);
    assertThat(starts.strangers).hasValue(0);
    first.close();
    assertThat(first.listener().isOpen() || first.channel(1).isOpen()).isFalse();
  }

  @Test
  void bytesSentRightAfterTheHandshakeAreLeftForTheEngine() throws Exception {
    starts.rendezvous = Rendezvous.inMemory();
    for (int round = 0; round < 20; round++) {
      Future<TcpMesh> dialer = starts.start(1, 2);
      try (TcpMesh listener = Connector.connect(starts.request(0, 2), starts.stack, () -> {})) {
        listener.channel(1).write(ByteBuffer.allocate(4).putInt(0, round));
        assertThat(readInt(dialer.get().channel(0))).isEqualTo(round);
      }
    }
  }

  @Test
  void aSingleRankNeedsNoRendezvousAndNoSocket() throws Exception {
    starts.rendezvous = null;
    try (TcpMesh mesh = TcpMesh.connect(starts.request(0, 1), () -> {})) {
      assertThat(mesh.listener()).isNull();
      assertThat(mesh.host(0)).isEqualTo("127.0.0.1");
    }
  }

  @Test
  void twoJobsShareAFolder() throws Exception {
    Future<TcpMesh> waiting = starts.start(0, 2);
    Path entry = starts.awaitFile(0);
    starts.job = "other";
    assertWired(startAll(3));
    assertThat(starts.files()).containsExactly(entry);
    starts.job = "job";
    assertWired(List.of(waiting, starts.start(1, 2)));
  }

  @Test
  void aCrashedRunsEntryIsHarmlessWhoeverHasItsPortNow() throws Exception {
    try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Endpoint stale =
          new Endpoint("127.0.0.1", mute.getLocalPort(), true, "before-reboot", 1, "old", 0);
      starts.rendezvous.join("job", 0, 2, PATIENCE).publish(stale.entry());
      Future<TcpMesh> second = starts.start(1, 2);
      try (Socket dialed = mute.accept()) {
        assertThat(dialed.getInputStream().read()).isNotNegative();
        assertWired(List.of(starts.start(0, 2), second));
      }
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderDeletedDuringTheStartIsMadeAgain() throws Exception {
    Path inner = folder.resolve("made/for/us");
    try (Starts inside = new Starts(inner)) {
      Future<TcpMesh> first = inside.start(0, 2);
      inside.awaitFile(0);
      Files.move(inner, folder.resolve("gone"));
      assertWired(List.of(first, inside.start(1, 2)));
    }
    assertThat(inner).isEmptyDirectory();
  }

  @Test
  void aHostEngineSwapsTheEntriesInOneAllGather() throws Exception {
    List<String> gathered = new CopyOnWriteArrayList<>();
    Phaser everyone = new Phaser(3);
    starts.rendezvous =
        Rendezvous.allGather(
            mine -> {
              gathered.add(mine);
              everyone.arriveAndAwaitAdvance();
              return gathered;
            });
    assertWired(startAll(3));
    assertThat(gathered).hasSize(3);
  }

  @Test
  void aRankBindsAnInterfaceByNameAndAdvertisesAnotherName() throws Exception {
    starts.bindHost = NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()).getName();
    starts.advertisedHost = Optional.of("localhost");
    List<Future<TcpMesh>> ranks = startAll(2);
    assertWired(ranks);
    assertThat(ranks.get(0).get().host(1)).isEqualTo("localhost");
  }

  @Test
  void strangersDuringTheStartAreDroppedAndCounted() throws Exception {
    Future<TcpMesh> first = starts.start(0, 2);
    int port = starts.awaitEntry(0).port();
    List<Socket> silent = new ArrayList<>();
    try {
      for (int i = 0; i < Acceptor.MAX_PENDING_STRANGERS + 12; i++) {
        silent.add(new Socket(InetAddress.getLoopbackAddress(), port));
      }
      assertThat(silent.get(0).getInputStream().read()).as("the oldest makes room").isEqualTo(-1);
      try (Socket junk = new Socket(InetAddress.getLoopbackAddress(), port)) {
        junk.getOutputStream().write(new byte[Handshake.HEADER_BYTES]);
        assertThat(junk.getInputStream().read()).isEqualTo(-1);
      }
      assertWired(List.of(first, starts.start(1, 2)));
      assertThat(starts.strangers).hasValue(silent.size() + 1);
    } finally {
      silent.forEach(HandshakeSocket::closeQuietly);
    }
  }

  @Test
  void aRankWithTheWrongTokenFailsAtOnceAndTheRightOneStillGetsIn() throws Exception {
    starts.token = "right-token";
    Future<TcpMesh> first = starts.start(0, 2);
    starts.token = "wrong-token";
    assertThat(Starts.failureOf(starts.start(1, 2)))
        .contains("rank 0", "another token")
        .doesNotContain("-token");
    await().atMost(PATIENCE).until(() -> starts.strangers.get() == 1);
    starts.token = "right-token";
    assertWired(List.of(first, starts.start(1, 2)));
  }

  private List<Future<TcpMesh>> startAll(int ranks) {
    List<Future<TcpMesh>> started = new ArrayList<>();
    for (int rank = ranks - 1; rank >= 0; rank--) {
      started.add(0, starts.start(rank, ranks));
    }
    return started;
  }

  private static void assertWired(List<Future<TcpMesh>> ranks) throws Exception {
    for (int from = 0; from < ranks.size(); from++) {
      for (int to = 0; to < ranks.size(); to++) {
        if (from != to) {
          SocketChannel channel = ranks.get(from).get().channel(to);
          assertThat(channel.isBlocking() || channel.isRegistered()).isFalse();
          assertThat(channel.getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
          channel.write(ByteBuffer.allocate(4).putInt(0, 100 * from + to));
          assertThat(readInt(ranks.get(to).get().channel(from))).isEqualTo(100 * from + to);
        }
      }
    }
  }

  private static int readInt(SocketChannel channel) throws IOException {
    channel.configureBlocking(true);
    byte[] bytes = channel.socket().getInputStream().readNBytes(4);
    channel.configureBlocking(false);
    return ByteBuffer.wrap(bytes).getInt();
  }
}

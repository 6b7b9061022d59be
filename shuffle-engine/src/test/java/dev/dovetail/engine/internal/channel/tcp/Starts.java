package dev.dovetail.engine.internal.channel.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Starts ranks on threads of their own, with whatever settings stand at that moment. */
final class Starts implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  final AtomicInteger strangers = new AtomicInteger();
  Rendezvous rendezvous;
  String job = "job";
  String token;
  String stack = "here";
  String bindHost = "127.0.0.1";
  Optional<String> advertisedHost = Optional.empty();
  int port;
  Duration timeout = PATIENCE;

  private final Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<TcpMesh> meshes = new CopyOnWriteArrayList<>();

  Starts(Path folder) {
    this.folder = folder;
    rendezvous = Rendezvous.files(folder);
  }

  JoinRequest request(int rank, int ranks) {
    return new JoinRequest(
        rank,
        ranks,
        job,
        token,
        rendezvous,
        bindHost,
        advertisedHost,
        port,
        timeout,
        strangers::incrementAndGet,
        0);
  }

  Future<TcpMesh> start(int rank, int ranks) {
    JoinRequest request = request(rank, ranks);
    String ofRank = stack;
    return threads.submit(
        () -> {
          TcpMesh mesh = Connector.connect(request, ofRank, () -> {});
          meshes.add(mesh);
          return mesh;
        });
  }

  /** Waits for the folder to hold an entry of the rank, and returns its file. */
  Path awaitFile(int rank) {
    Callable<Optional<Path>> find =
        () ->
            files().stream().filter(file -> file.toString().endsWith("-rank-" + rank)).findFirst();
    return await()
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .until(find, Optional::isPresent)
        .orElseThrow();
  }

  Endpoint awaitEntry(int rank) throws IOException {
    return Endpoint.parse(Files.readString(awaitFile(rank))).orElseThrow();
  }

  List<Path> files() throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> listing = Files.list(folder)) {
      return listing.toList();
    }
  }

  static String failureOf(Future<TcpMesh> start) {
    Throwable failure = catchThrowable(start::get);
    assertThat(failure).cause().isInstanceOf(IOException.class);
    return failure.getCause().getMessage();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    await()
        .pollDelay(Duration.ZERO)
        .atMost(PATIENCE)
        .until(() -> threads.awaitTermination(1, TimeUnit.SECONDS));
    meshes.forEach(TcpMesh::close);
  }
}

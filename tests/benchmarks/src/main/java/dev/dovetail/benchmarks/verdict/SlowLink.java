package dev.dovetail.benchmarks.verdict;

import dev.dovetail.rendezvous.Rendezvous;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * A rendezvous that makes this rank dial one peer through a loopback proxy, which throttles one
 * direction. The engine is not told.
 */
final class SlowLink implements Rendezvous, AutoCloseable {

  private static final int PORT_FIELD = 2;

  private final Rendezvous real;
  private final int peer;
  private final boolean towardsPeer;
  private final ServerSocket proxy;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile int peersPort;
  private volatile double nanosPerByte;

  SlowLink(Rendezvous real, int peer, boolean towardsPeer) throws IOException {
    this.real = real;
    this.peer = peer;
    this.towardsPeer = towardsPeer;
    this.proxy = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    start(this::accept);
  }

  void throttle(double value) {
    nanosPerByte = value;
  }

  @Override
  public Meeting join(String jobId, int rank, int ranks, Duration timeout) throws IOException {
    Meeting meeting = real.join(jobId, rank, ranks, timeout);
    return new Meeting() {
      @Override
      public void publish(String entry) throws IOException {
        meeting.publish(entry);
      }

      @Override
      public Map<Integer, String> read(Set<Integer> wanted) throws IOException {
        Map<Integer, String> entries = new HashMap<>(meeting.read(wanted));
        entries.computeIfPresent(peer, (unused, entry) -> throughProxy(entry));
        return entries;
      }

      @Override
      public void close() throws IOException {
        meeting.close();
      }
    };
  }

  private String throughProxy(String entry) {
    String[] fields = entry.split(" ", -1);
    peersPort = Integer.parseInt(fields[PORT_FIELD]);
    fields[PORT_FIELD] = Integer.toString(proxy.getLocalPort());
    return String.join(" ", fields);
  }

  private void accept() throws IOException {
    while (true) {
      Socket near = proxy.accept();
      Socket far = new Socket(InetAddress.getLoopbackAddress(), peersPort);
      sockets.addAll(List.of(near, far));
      start(() -> relay(near, far, towardsPeer));
      start(() -> relay(far, near, !towardsPeer));
    }
  }

  private void relay(Socket from, Socket to, boolean throttled) throws IOException {
    to.setTcpNoDelay(true);
    InputStream in = from.getInputStream();
    OutputStream out = to.getOutputStream();
    byte[] bytes = new byte[32 << 10];
    for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
      long due = System.nanoTime() + (throttled ? (long) (count * nanosPerByte) : 0);
      for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
      out.write(bytes, 0, count);
    }
    to.shutdownOutput();
  }

  private interface Task {
    void run() throws IOException;
  }

  private void start(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException e) {
                if (!proxy.isClosed()) {
                  throw new UncheckedIOException(e);
                }
              }
            },
            "slow-link");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    proxy.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}

package dev.dovetail.engine.internal.channel.tcp;

import dev.dovetail.engine.internal.channel.ChannelChooser;
import dev.dovetail.engine.internal.channel.Greeting;
import dev.dovetail.engine.internal.channel.JoinRequest;
import dev.dovetail.engine.internal.config.Durations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Passes greetings over a new mesh, on the thread that starts the rank. */
record GreetingWaiter(JoinRequest request, TcpMesh mesh, Runnable onPoll)
    implements ChannelChooser.Waiter {
  @Override
  public void complete(String purpose, Map<Integer, Greeting> byPeer)
      throws IOException, InterruptedException {
    TreeMap<Integer, Greeting> left = new TreeMap<>(byPeer);
    long began = System.nanoTime();
    while (true) {
      for (int peer : List.copyOf(left.keySet())) {
        try {
          if (Objects.requireNonNull(left.get(peer)).advance()) {
            left.remove(peer);
          }
        } catch (IOException e) {
          throw failure(purpose, peer, String.valueOf(e.getMessage()), e);
        }
      }
      if (left.isEmpty()) {
        return;
      }
      if (System.nanoTime() - began > request.timeout().toNanos()) {
        throw failure(
            purpose,
            left.firstKey(),
            "it has not answered within " + Durations.format(request.timeout().toNanos()),
            null);
      }
      onPoll.run();
      Thread.sleep(1);
    }
  }

  private IOException failure(String purpose, int peer, String why, @Nullable Throwable cause) {
    return new IOException(
        "rank %d cannot %s with rank %d (%s): %s"
            .formatted(request.rank(), purpose, peer, mesh.host(peer), why),
        cause);
  }
}

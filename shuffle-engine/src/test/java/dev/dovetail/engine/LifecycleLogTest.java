package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dovetail.engine.internal.channel.link.Link;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class LifecycleLogTest {
  @Test
  void startResetEveryFailureAndCloseAreLogged() throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.dovetail.engine.lifecycle");
    Handler handler =
        new StreamHandler() {
          @Override
          public synchronized void publish(LogRecord entry) {
            if (entry.getMessage().startsWith("rank 0 ")) {
              lines.add(entry.getLevel() + " " + entry.getMessage());
            }
          }
        };
    logger.addHandler(handler);
    logger.setLevel(Level.FINE);
    try (Job job = new Job(2)) {
      job.run(Engine::reset);
      job.rank(0).abort(new IllegalStateException("one\nline"));
      Engine victim = job.rank(1);
      victim.threads.tasks.execute(() -> victim.protocol.links.all().forEach(Link::close));
      await().atMost(Job.PATIENCE).until(() -> lines.size() == 4);
    } finally {
      logger.setLevel(null);
      logger.removeHandler(handler);
    }

    assertThat(lines)
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .isEqualTo("INFO rank 0 of 2 started with a memory limit of 32 MiB"),
            line -> assertThat(line).isEqualTo("FINE rank 0 of 2 finished reset 1"),
            line ->
                assertThat(line)
                    .startsWith("WARNING rank 0 of 2 failed with ABORTED")
                    .doesNotContain("\n"),
            line ->
                assertThat(line).startsWith("WARNING rank 0 of 2 failed with PEER_LOST: rank 1"),
            line -> assertThat(line).isEqualTo("INFO rank 0 of 2 closed"));
  }
}

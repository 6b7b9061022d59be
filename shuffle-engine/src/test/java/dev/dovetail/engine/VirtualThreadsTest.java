package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.OperatorProfile;
import dev.dovetail.testing.Java25;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VirtualThreadsTest {
  @Test
  void aQueryFollowsItsContextToVirtualThreads() throws Exception {
    assertThat(Java25.run(List.of(), getClass())).contains("200 tasks, 200 shuffles, 20000 bytes");
  }

  public static void main(String[] arguments) throws Exception {
    try (Job job = new Job(2)) {
      job.run(
          engine -> {
            var threads =
                (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            try (Query query = engine.context().query("q");
                Span stage = query.span("stage")) {
              List<Callable<Void>> tasks =
                  IntStream.range(0, 200)
                      .<Callable<Void>>mapToObj(i -> () -> task(query, stage, i))
                      .toList();
              for (Future<Void> task : threads.invokeAll(tasks)) {
                task.get();
              }
              OperatorProfile task =
                  query.report().query().orElseThrow().root().children().get(0).children().get(0);
              System.out.println(
                  task.byRank().get(engine.rank()).calls()
                      + " tasks, "
                      + task.children().size()
                      + " shuffles, "
                      + query.snapshot().get("shuffle-payload-send").sum()
                      + " bytes");
            }
          });
    }
  }

  private static Void task(Query query, Span stage, int number) throws InterruptedException {
    try (Span task = stage.span("task");
        Shuffler rows = query.context().shuffler("rows " + number, 2)) {
      rows.insert(1 - query.context().rank(), Chunk.of(rows.allocate(100)));
      rows.finish().await();
      task.addRows(1);
    }
    return null;
  }
}

package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.dovetail.profile.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of queries do with a context. */
final class Steps {
  private Steps() {}

  /** Opens a shuffle, sends so many chunks to every rank, and waits for its end. */
  static Shuffler send(Context context, int chunks, int bytes) throws InterruptedException {
    Shuffler rows = context.shuffler("rows", context.ranks());
    for (int i = 0; i < chunks * context.ranks(); i++) {
      rows.insert(i % context.ranks(), Chunk.of(context.bufferResource().allocate(bytes)));
    }
    rows.finish().await();
    return rows;
  }

  static void shuffle(Context context, int chunks, int bytes) throws InterruptedException {
    try (Shuffler rows = send(context, chunks, bytes)) {
      List<Integer> sizes = new ArrayList<>();
      rows.extract(context.rank(), chunk -> sizes.add(chunk.payload().size()));
      assertThat(sizes).hasSize(chunks * context.ranks()).containsOnly(bytes);
    }
  }

  /** Runs each act on every rank, all at once. */
  static void atOnce(Job job, Job.Act... acts) throws Exception {
    List<Callable<Void>> calls = new ArrayList<>();
    for (Job.Act act : acts) {
      for (Engine engine : job.engines) {
        calls.add(
            () -> {
              act.play(engine);
              return null;
            });
      }
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> call : threads.invokeAll(calls)) {
        call.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  static Failure failureOf(ThrowingCallable call) {
    return catchThrowableOfType(DovetailException.class, call).failure();
  }
}

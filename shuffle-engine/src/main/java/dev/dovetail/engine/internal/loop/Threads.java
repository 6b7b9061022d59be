package dev.dovetail.engine.internal.loop;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Where a rank's code runs. A simulation passes a driver and executors that it steps by hand. */
public final class Threads {
  private static final int CALLBACK_THREADS = 4;
  private static final int MOST_COMPRESSION_THREADS = 4;
  private static final int CLOSE_SECONDS = 5;
  private static final int IDLE_SECONDS = 10;

  public final LoopDriver driver;
  public final Tasks tasks;

  /** The engine's own jobs that may block, such as assembling a result from disk. In order. */
  public final Executor helper;

  /** Users' completion callbacks, which thus can hold up neither the loop nor the helper. */
  public final Executor callbacks;

  public Threads(LoopDriver driver, Executor helper, Executor callbacks) {
    this.driver = driver;
    this.tasks = new Tasks(driver);
    this.helper = helper;
    this.callbacks = callbacks;
  }

  /** Returns real threads. But for the progress thread, they exist only while they have work. */
  public static Threads system(int rank) {
    return new Threads(
        new ThreadDriver("dovetail-progress-" + rank),
        pool("dovetail-helper-" + rank, 1, IDLE_SECONDS),
        pool("dovetail-callback-" + rank, CALLBACK_THREADS, IDLE_SECONDS));
  }

  /** Returns threads for codecs, which end by themselves once they have been idle. */
  public static Executor compression(int rank) {
    int cores = Runtime.getRuntime().availableProcessors();
    return pool("dovetail-compression-" + rank, Math.min(cores, MOST_COMPRESSION_THREADS), 1);
  }

  /** Ends the threads. Queued callbacks still run, and later jobs run on their caller. */
  public void close() {
    driver.close();
    if (callbacks instanceof ThreadPoolExecutor pool) {
      pool.shutdown();
    }
    if (helper instanceof ThreadPoolExecutor pool) {
      pool.shutdown();
      // A failure's dump must still be written.
      BoundedWait.despiteInterrupt(() -> pool.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS));
    }
  }

  private static Executor pool(String name, int size, int idleSeconds) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            idleSeconds,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, name);
              thread.setDaemon(true);
              return thread;
            },
            (task, closed) -> task.run());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}

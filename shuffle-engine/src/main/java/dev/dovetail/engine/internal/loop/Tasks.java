package dev.dovetail.engine.internal.loop;

import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Rare requests to the loop, such as cancel, reset and close, which a full command ring must not
 * hold up. Any thread may add one. After the loop has ended they run on the caller, one at a time.
 */
public final class Tasks implements Executor {
  private final ConcurrentLinkedQueue<Runnable> queue = new ConcurrentLinkedQueue<>();
  private final LoopDriver driver;
  private volatile boolean ended;
  private volatile boolean urgent;

  public Tasks(LoopDriver driver) {
    this.driver = driver;
  }

  @Override
  public void execute(Runnable task) {
    queue.add(task);
    if (ended) {
      end();
    } else {
      driver.wake();
      driver.handBack();
    }
  }

  /** Adds a task that runs before any command which is published after this call. */
  public void executeBeforeCommands(Runnable task) {
    execute(task);
    urgent = true;
  }

  /** In the loop, before each command. */
  public void runIfUrgent() {
    if (urgent) {
      urgent = false;
      run();
    }
  }

  /** In the loop: runs what is queued, and returns how much that was. */
  public int run() {
    int count = 0;
    for (Runnable task; (task = queue.poll()) != null; count++) {
      task.run();
    }
    return count;
  }

  /** Called as the loop ends. */
  public synchronized void end() {
    ended = true;
    run();
  }
}

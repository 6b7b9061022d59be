package dev.dovetail.benchmarks.verdict;

import dev.dovetail.benchmarks.verdict.Plant.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Warm rank processes, and what is done to them from outside: signals, and rivals for a core. */
final class RankPool implements AutoCloseable {
  private static final long SPELL_NANOS = 100_000_000;

  private final List<Process> ranks = new ArrayList<>();
  private final Process shell =
      new ProcessBuilder("sh").redirectError(ProcessBuilder.Redirect.INHERIT).start();

  RankPool(Path folder) throws IOException {

    for (int rank = 0; rank < PlannedJob.MAX_RANKS; rank++) {
      ranks.add(
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-Xms256m",
                  "-Xmx256m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  PlannedRank.class.getName(),
                  Integer.toString(rank),
                  folder.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start());
    }
  }

  /** Runs a job with some of its plants. */
  void run(PlannedJob job, int mask) throws IOException, InterruptedException {
    List<Process> used = ranks.subList(0, job.ranks());
    Optional<Plant> starved = job.find(Kind.CPU_STARVED);
    for (int rank = 0; starved.isPresent() && rank < job.ranks(); rank++) {
      bind(used.get(rank), rank == starved.get().rank() ? "1" : "0");
    }
    for (Process rank : used) {
      tell(rank, job.seed() + " " + mask);
    }
    for (Process rank : used) {
      expect(rank, "started");
    }
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService outside = Executors.newCachedThreadPool();
    List<Future<?>> disturbances = new ArrayList<>();
    for (Plant plant : job.active(mask)) {
      if (plant.kind() == Kind.PAUSED) {
        disturbances.add(outside.submit(() -> stop(plant, done)));
      }
      if (plant.kind() == Kind.CPU_STARVED) {
        disturbances.add(outside.submit(() -> starve(job, plant, done)));
      }
    }
    try {
      for (Process rank : used) {
        expect(rank, "done");
      }
    } finally {
      done.set(true);
      outside.shutdown();
    }
    for (Future<?> disturbance : disturbances) {
      try {
        disturbance.get();
      } catch (ExecutionException e) {
        throw new IOException(e.getCause());
      }
    }
    for (int rank = 0; starved.isPresent() && rank < job.ranks(); rank++) {
      bind(used.get(rank), "0,1");
    }
  }

  @Override
  public void close() {
    ranks.forEach(Process::destroyForcibly);
    shell.destroy();
  }

  private boolean stop(Plant plant, AtomicBoolean done) throws IOException {
    long spells = plant.end() - plant.first() > 10 ? Math.max(1, plant.nanos() / SPELL_NANOS) : 1;
    long between = (plant.end() - plant.first()) * PlannedJob.STEP_NANOS / (spells + 1);
    long pid = ranks.get(plant.rank()).pid();
    Effort.sleep(plant.first() * PlannedJob.STEP_NANOS);
    for (long spell = 0; spell < spells && !done.get(); spell++) {
      Effort.sleep(between);
      tell(shell, "kill -STOP " + pid);
      Effort.sleep(plant.nanos() / spells);
      tell(shell, "kill -CONT " + pid);
    }
    return true;
  }

  /** Starts as many busy processes on the rank's core as should cost the planted time. */
  private boolean starve(PlannedJob job, Plant plant, AtomicBoolean done)
      throws IOException, InterruptedException {
    double slowdown = Math.min(3, 1 + (double) plant.nanosPerStep() / PlannedJob.STEP_NANOS);
    long rivals = Math.max(1, Math.round(slowdown * job.ranksPerCore()) - 1);
    Effort.sleep(plant.first() * PlannedJob.STEP_NANOS);
    long until =
        System.nanoTime() + (plant.end() - plant.first()) * PlannedJob.STEP_NANOS + plant.nanos();
    List<Process> busy = new ArrayList<>();
    try {
      while (busy.size() < rivals) {
        busy.add(
            new ProcessBuilder("taskset", "-c", "1", "sh", "-c", "while :; do :; done").start());
      }
      while (!done.get() && System.nanoTime() < until) {
        Thread.sleep(10);
      }
    } finally {
      busy.forEach(Process::destroyForcibly);
    }
    return true;
  }

  private static void bind(Process rank, String cores) throws IOException, InterruptedException {
    // Its status is 1 if a thread of the last engine ends meanwhile, so it is asked until it
    // succeeds.
    for (int tries = 1;
        new ProcessBuilder("taskset", "-a", "-p", "-c", cores, Long.toString(rank.pid()))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor()
            != 0;
        tries++) {
      if (tries == 5) {
        throw new IOException("taskset cannot bind a rank to core " + cores);
      }
    }
  }

  private static synchronized void tell(Process process, String line) throws IOException {
    process.outputWriter().append(line).append('\n').flush();
  }

  private static void expect(Process rank, String line) throws IOException {
    String said = rank.inputReader().readLine();
    if (!line.equals(said)) {
      throw new IOException("a rank said " + said + " instead of " + line);
    }
  }
}

package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The jobs that a monitor holds. Any thread may call it. */
final class Jobs {
  private static final int MOST_RUNNING = 256;

  /** Beyond either, the oldest jobs that are over are forgotten; but never the latest. */
  private static final int MOST_OVER = 32;

  private static final long MOST_BYTES_OVER = 128 << 20;

  private final LongSupplier clock;

  /** Oldest first. */
  private final List<MonitoredJob> all = new ArrayList<>();

  private int over;
  private int renamed = 1;

  Jobs(LongSupplier clock) {
    this.clock = clock;
  }

  synchronized List<MonitoredJob> all() {
    return List.copyOf(all);
  }

  /** Returns an update's job, which may be new. */
  synchronized MonitoredJob of(RankUpdate update) {
    for (int i = all.size() - 1; i >= 0; i--) {
      if (all.get(i).claims(update)) {
        return all.get(i);
      }
    }
    if (all.size() - over >= MOST_RUNNING) {
      throw new IllegalArgumentException("a monitor takes up to " + MOST_RUNNING + " running jobs");
    }
    return add(update.job(), update.run(), update.ranks());
  }

  /** A job whose ranks never reported is made with none. */
  synchronized MonitoredJob latestOrNew(String id) {
    return all.stream()
        .filter(job -> job.id.equals(id))
        .reduce((older, newer) -> newer)
        .orElseGet(() -> add(id, 0, 0));
  }

  Optional<MonitoredJob> named(String name) {
    return all().stream().filter(job -> job.name.equals(name)).findAny();
  }

  /** Returns the latest job that runs, or else the latest. */
  Optional<MonitoredJob> latest() {
    return all().stream()
        .reduce(
            (older, newer) -> newer.state().isOver() && !older.state().isOver() ? older : newer);
  }

  /** Has stalled jobs ask for stacks, and forgets old jobs. One thread calls it. */
  void tick() {

    List<MonitoredJob> ended = new ArrayList<>();
    for (MonitoredJob job : all()) {
      JobState state = job.state();
      job.wantStacksOf(state.stall == null ? -1 : state.stall.culprit());
      if (state.isOver()) {
        ended.add(job);
      }
    }
    long bytes = ended.stream().mapToLong(MonitoredJob::bytes).sum();
    synchronized (this) {
      while (ended.size() > MOST_OVER || (ended.size() > 1 && bytes > MOST_BYTES_OVER)) {
        MonitoredJob oldest = ended.remove(0);
        bytes -= oldest.bytes();
        all.remove(oldest);
      }
      over = ended.size();
    }
  }

  private MonitoredJob add(String id, long run, int ranks) {
    String name = id;
    while (named(name).isPresent()) {
      name = id + "-" + ++renamed;
    }
    MonitoredJob job = new MonitoredJob(id, name, run, ranks, clock);
    all.add(job);
    return job;
  }
}

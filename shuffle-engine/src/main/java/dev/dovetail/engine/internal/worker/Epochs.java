package dev.dovetail.engine.internal.worker;

import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.config.Durations;
import dev.dovetail.engine.internal.operation.Exchanges;
import dev.dovetail.engine.internal.operation.Mailbox;
import dev.dovetail.engine.internal.operation.Site;
import dev.dovetail.engine.internal.transport.Link;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.internal.Catalogue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The start and each reset. A rank ends its operations, closes its window and only then sends its
 * marker; it resumes when it has every peer's marker. No peer sends in the new epoch before it has
 * this rank's marker, so no new chunk can land in the old window.
 */
final class Epochs {
  /** Told, in the loop, that an epoch is ready for use. */
  interface Listener {
    void ready(Settings settings, int maxChunkBytes);
  }

  private final Site site;
  private final Exchanges exchanges;
  private final Mailbox mailbox;
  private final Failures failures;
  private final Consumer<Settings> configure;
  private final Listener listener;
  private final Statistics statistics;
  private final Counter resets;
  private final List<Meeting> waiting = new ArrayList<>();

  /** The settings of the epoch that has begun here and is not ready yet. */
  private @Nullable Settings pending;

  private Snapshot closedWindow = Snapshot.empty();
  private long patienceNanos;
  private long waitingSince;
  private boolean diskIsIdle;
  private @Nullable Failure heldBack;

  Epochs(
      Site site,
      Exchanges exchanges,
      Mailbox mailbox,
      Failures failures,
      Consumer<Settings> configure,
      Listener listener) {
    this.site = site;
    this.exchanges = exchanges;
    this.mailbox = mailbox;
    this.failures = failures;
    this.configure = configure;
    this.listener = listener;
    this.statistics = site.rank.memory.statistics();
    this.resets = statistics.counter(Catalogue.ENGINE_RESETS);
  }

  boolean isChanging() {
    return pending != null;
  }

  boolean isAwaited() {
    return !waiting.isEmpty();
  }

  void start(Settings settings, Meeting meeting) {
    diskIsIdle = true;
    announce(settings);
    await(meeting, Worker.nanos(settings.options().startTimeout()));
    advance();
  }

  /** Begins a reset, or waits once more for one that has timed out. */
  void reset(Settings settings, Meeting meeting) {
    await(meeting, site.timeoutNanos); // first, so that a crash from here on fails it
    if (pending == null && !failures.isFatalPending()) {
      failures.conclude();
      if (obstacle() == null) {
        begin(settings);
      }
    }
    advance();
  }

  void cancel(Meeting meeting, String reason) {
    if (waiting.contains(meeting)) {
      int rank = site.rank.rank;
      String text = site.peers.name(rank) + " cancelled " + meeting.title() + ": " + reason;
      failures.raise(Failure.of(Failure.Kind.CANCELLED, rank, text), true);
    }
  }

  /**
   * A reset mends a failure of the disk, so none may spoil one. Those about the old epoch's chunks
   * no longer matter, and one about the new epoch's waits until that epoch has begun.
   */
  void onDiskFailure(Failure failure) {
    if (pending == null) {
      failures.raise(failure, false);
    } else if (diskIsIdle && heldBack == null) {
      heldBack = failure;
    }
  }

  /** Returns the work done. */
  int advance() {
    if (waiting.isEmpty() || failures.isFatalPending()) {
      return 0;
    }
    Settings settings = pending;
    Failure failure = null;
    if (settings != null && failures.fatal() == null && isEveryoneHere() && isDrained()) {
      resume(settings);
    } else {
      failure = obstacle();
      if (failure == null && isOverdue()) {
        failure = timedOut();
      }
      if (failure == null) {
        return 0;
      }
    }
    for (Meeting meeting : waiting) {
      if (failure == null) {
        meeting.succeed(closedWindow);
      } else {
        meeting.fail(failure);
      }
    }
    waiting.clear();
    return 1;
  }

  /** Wakes the waiters, and touches nothing else. */
  void failHandles(Failure cause) {
    waiting.forEach(meeting -> meeting.fail(cause));
  }

  void excuse(long nanos) {
    waitingSince += nanos;
  }

  String missing() {
    List<Integer> absent = absentees();
    return absent.isEmpty()
        ? "this rank is still releasing the old epoch's chunks"
        : site.peers.names(absent) + (absent.size() == 1 ? " has" : " have") + " not joined it";
  }

  private void await(Meeting meeting, long nanos) {
    if (waiting.isEmpty()) {
      waitingSince = site.rank.now;
      patienceNanos = nanos;
    }
    waiting.add(meeting);
  }

  private void begin(Settings settings) {
    int rank = site.rank.rank;
    Failure why = Failure.of(Failure.Kind.RESET, rank, site.peers.name(rank) + " reset its engine");
    Failure cause = site.barred == null ? why : site.barred;
    site.barred = cause;
    exchanges.endAll(cause);
    mailbox.endAll(cause);
    site.reclaim(why);
    site.rank.memory.failWaiters(new DovetailException(why));
    site.barred = why;
    site.reportFailure();
    failures.forget();
    resets.increment();
    closedWindow = statistics.withGaugeTimeout(Duration.ZERO).snapshotAndClear();
    site.rank.epoch++;
    mailbox.beginEpoch();
    announce(settings);
    diskIsIdle = false;
    // Twice round: what the spill thread holds now, it may discard by a task of its own.
    site.rank.memory.runOnSpillThread(
        () ->
            site.rank.memory.runOnSpillThread(
                () -> site.threads.tasks.execute(() -> diskIsIdle = true)));
  }

  private void announce(Settings settings) {
    pending = settings;
    configure.accept(settings);
    patienceNanos = site.timeoutNanos;
    for (Link link : site.transport.links()) {
      site.peers.setAbsence(link.peer, null);
      link.beginEpoch();
    }
    // Peers that have every marker already may send at once, so from here on work is welcome.
    site.barred = null;
  }

  private void resume(Settings settings) {
    pending = null;
    int maxChunkBytes = settings.budget().maxChunkBytes();
    for (Link link : site.transport.links()) {
      maxChunkBytes = Math.min(maxChunkBytes, link.peerMaxChunk());
    }
    // A failure that is still being agreed will stop the waiters again, with its own cause.
    if (site.barred == null || site.undecided) {
      site.rank.memory.resumeWaiters();
    }
    listener.ready(settings, maxChunkBytes);
    if (heldBack != null) {
      failures.raise(heldBack, false);
      heldBack = null;
    }
  }

  private boolean isEveryoneHere() {
    for (Link link : site.transport.links()) {
      if (!hasJoined(link)) {
        return false;
      }
    }
    return true;
  }

  /** A peer that has come and gone again does not undo the reset. */
  private boolean hasJoined(Link link) {
    return link.peerEpoch() >= site.rank.epoch && (!link.isOpen() || Heartbeats.knowsClock(link));
  }

  private boolean isDrained() {
    return diskIsIdle && site.transport.links().stream().noneMatch(Link::hasChunksToSend);
  }

  private boolean isOverdue() {
    return site.rank.now - waitingSince > patienceNanos && !site.peers.isAnyQuiet();
  }

  private List<Integer> absentees() {
    return site.transport.links().stream()
        .filter(link -> !hasJoined(link))
        .map(link -> link.peer)
        .toList();
  }

  /** Returns why the ranks can never meet. */
  private @Nullable Failure obstacle() {
    Failure fatal = failures.fatal();
    if (fatal != null) {
      return fatal;
    }
    for (Link link : site.transport.links()) {
      if (!link.isOpen() && (pending == null || !hasJoined(link))) {
        return site.peers.absence(link.peer);
      }
    }
    return null;
  }

  private Failure timedOut() {
    List<Integer> absent = absentees();
    int culprit = absent.isEmpty() ? site.rank.rank : absent.get(0);
    String text =
        "%s made no progress for %s: %s"
            .formatted(waiting.get(0).title(), Durations.format(patienceNanos), missing());
    return new Failure(Failure.Kind.TIMEOUT, OptionalInt.of(culprit), text);
  }
}

package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.Stall;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.inbox.ReceivedChunk;
import dev.dovetail.engine.internal.lifecycle.DiskFailures;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches point-to-point messages with receives, in order for each sender and tag. */
public final class MessageReceiver {
  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final PeerHealth health;
  private final Inboxes inboxes;
  private final DiskFailures diskFailures;
  private final Waits waits;
  private final EngineListener listener;
  private final Map<Long, ArrayDeque<Receive<?>>> receives = new LinkedHashMap<>();

  /** Keys whose next message was on its way to disk when a receive wanted it. */
  private final Set<Long> blocked = new LinkedHashSet<>();

  private Inbox inbox;
  private long changes;

  public MessageReceiver(
      JobRanks ranks,
      Lifecycle lifecycle,
      PeerHealth health,
      Inboxes inboxes,
      DiskFailures diskFailures,
      Waits waits,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.health = health;
    this.inboxes = inboxes;
    this.diskFailures = diskFailures;
    this.waits = waits;
    this.listener = listener;
    this.inbox = inboxes.open(true, null);
  }

  /** From any thread: returns a receive that has yet to be started. */
  public <T> Receive<T> create(int epoch, int peer, int tag, Function<ReceivedChunk, T> toResult) {
    return new Receive<>(epoch, peer, tag, toResult);
  }

  /** Takes ownership of a message from a peer. */
  public void arrived(int peer, int tag, byte[] metadata, Block payload) {
    listener.messageReceived(peer, payload.size());
    deposit(peer, tag, metadata, payload);
  }

  void deposit(int source, int tag, byte[] metadata, Block payload) {
    inbox.add(key(source, tag), source, metadata, payload);
    match(key(source, tag));
  }

  /** A peer has left: fails the receives that no message is here for. */
  void onAbsent() {
    List.copyOf(receives.keySet()).forEach(this::match);
  }

  /** Retries receives that were held up by the disk; returns the work done. */
  int advance() {
    int count = 0;
    for (long key : blocked.isEmpty() ? List.<Long>of() : List.copyOf(blocked)) {
      if (!inbox.isBlocked(key)) {
        blocked.remove(key);
        match(key);
        count++;
      }
    }
    return count;
  }

  /** Fails every receive, and drops the messages that wait. */
  void endAll(Failure cause) {
    inbox.close(cause);
    failWaiters(cause);
    receives.clear();
    blocked.clear();
  }

  void failWaiters(Failure cause) {
    receives.values().forEach(waiting -> waiting.forEach(receive -> receive.fail(cause)));
  }

  /** Returns a count that rises with each message and receive. */
  long changes() {
    return changes;
  }

  /** Describes the oldest receive that somebody waits for, if there is one. */
  @Nullable Stall stall(long stillNanos) {
    return receives.values().stream()
        .flatMap(ArrayDeque::stream)
        .filter(Receive::isWanted)
        .findFirst()
        .map(receive -> new Stall(receive.title(), receive.peer, stillNanos))
        .orElse(null);
  }

  void beginEpoch() {
    inbox = inboxes.open(true, null);
  }

  private void match(long key) {
    changes++;
    ArrayDeque<Receive<?>> waiting = receives.get(key);
    while (waiting != null && !waiting.isEmpty()) {
      ReceivedChunk message = waiting.getFirst().poll(key);
      if (message != null) {
        waiting.removeFirst().deliver(inbox, message);
      } else if (waiting.getFirst().isExpired()) {
        waiting.removeFirst();
      } else if (!inbox.isEmpty(key)) {
        blocked.add(key);
        return;
      } else {
        Failure absence = health.agreedAbsence(waiting.getFirst().peer);
        if (absence == null) {
          return;
        }
        waiting.removeFirst().fail(absence);
      }
    }
    receives.remove(key);
  }

  private static long key(int source, int tag) {
    return ((long) source << 32) | Integer.toUnsignedLong(tag);
  }

  /** A request for the next message of one sender and tag. */
  public final class Receive<T> extends Transfer<T> {
    private final Function<ReceivedChunk, T> toResult;
    private boolean matched;
    private boolean expired;

    private Receive(int epoch, int peer, int tag, Function<ReceivedChunk, T> toResult) {
      super(ranks, lifecycle, waits, epoch, peer, tag);
      this.toResult = toResult;
    }

    void start() {
      Failure refusal = refusal();
      if (refusal != null) {
        fail(refusal);
      } else {
        receives.computeIfAbsent(key(peer, tag), any -> new ArrayDeque<>(2)).addLast(this);
        match(key(peer, tag));
      }
    }

    @Override
    public String title() {
      return "the receive of tag " + tag + " from rank " + peer;
    }

    @Override
    protected String missing() {
      return ranks.name(peer) + " has not sent it";
    }

    /** A receive that has its message, and is only reloading it, goes on. */
    @Override
    protected void expire(String explanation) {
      synchronized (this) {
        if (matched) {
          return;
        }
        expired = true;
      }
      fail(Failure.of(Failure.Kind.TIMEOUT, peer, explanation));
      threads.tasks.execute(this::withdraw);
    }

    @Override
    void abort(Failure cause) {
      cancellation = cause;
      if (withdraw()) {
        fail(cause);
      }
    }

    /** Takes the next message for itself, unless it has expired. */
    private synchronized @Nullable ReceivedChunk poll(long key) {
      ReceivedChunk message = expired ? null : inbox.poll(key);
      matched = message != null;
      return message;
    }

    private synchronized boolean isExpired() {
      return expired;
    }

    /** Returns false if it was not waiting. */
    private boolean withdraw() {
      ArrayDeque<Receive<?>> waiting = receives.get(key(peer, tag));
      boolean found = waiting != null && waiting.remove(this);
      if (waiting != null && waiting.isEmpty()) {
        receives.remove(key(peer, tag));
      }
      return found;
    }

    private void deliver(Inbox from, ReceivedChunk message) {
      if (message.isOnDisk()) {
        threads.helper.execute(() -> reload(from, message));
      } else if (!succeed(toResult.apply(message))) {
        inboxes.discard(message);
      }
    }

    private void reload(Inbox from, ReceivedChunk message) {
      try {
        deliver(from, inboxes.load(from, message, timeoutNanos(), () -> {}));
      } catch (IOException e) {
        Failure why = from.closedBy();
        fail(why == null ? diskFailures.raise(e) : why);
      } catch (InterruptedException | RuntimeException | Error e) {
        fail(
            waits.failureOf(
                e,
                () ->
                    ranks.blame(
                        Failure.Kind.INTERNAL, ranks.self(), "could not reload a message: " + e)));
      }
    }
  }
}

package dev.dovetail.engine.internal.operation;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.DovetailException;
import dev.dovetail.engine.internal.inbox.Inbox;
import dev.dovetail.engine.internal.inbox.Stored;
import dev.dovetail.engine.internal.transport.Outgoing;
import dev.dovetail.profile.Failure;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Point-to-point messages. Those of one sender and tag meet their receives in order. */
public final class Mailbox {
  /** The operation number that messages travel under. */
  public static final int OPERATION = 0;

  private final Site site;
  private final Map<Long, ArrayDeque<Receive<?>>> receives = new LinkedHashMap<>();
  private final Set<Send> sends = new LinkedHashSet<>();

  /** Keys whose next message was on its way to disk when a receive wanted it. */
  private final Set<Long> blocked = new LinkedHashSet<>();

  private Inbox inbox;

  public Mailbox(Site site) {
    this.site = site;
    this.inbox = site.inboxes.open(true);
  }

  public boolean isSending() {
    return !sends.isEmpty();
  }

  /** Takes ownership of a message from a peer. */
  public void arrived(int peer, int tag, byte[] metadata, Block payload) {
    site.meters.messagesReceived.record(payload.size());
    site.rank.meters.received(peer, payload.size());
    site.rank.meters.flush();
    deposit(peer, tag, metadata, payload);
  }

  /** Fails the sends to a peer that has left, and the receives that nothing is here for. */
  public void onAbsent(int peer, Failure why) {
    for (Send send : List.copyOf(sends)) {
      if (send.peer == peer) {
        sends.remove(send);
        send.fail(why);
      }
    }
    for (long key : List.copyOf(receives.keySet())) {
      match(key);
    }
  }

  /** Retries receives that were held up by the disk; returns the work done. */
  public int advance() {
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

  /** Fails every send and receive, and drops the messages that wait. */
  public void endAll(Failure cause) {
    inbox.close(cause);
    site.transport.links().forEach(link -> link.dropIncoming(OPERATION));
    sends.forEach(send -> send.cancellation = cause);
    site.transport.links().forEach(link -> link.drop(origin -> origin instanceof Send));
    failHandles(cause);
    sends.clear();
    receives.clear();
    blocked.clear();
  }

  /** Wakes the waiters, and touches nothing else. */
  public void failHandles(Failure cause) {
    sends.forEach(send -> send.fail(cause));
    receives.values().forEach(waiting -> waiting.forEach(receive -> receive.fail(cause)));
  }

  public void beginEpoch() {
    inbox = site.inboxes.open(true);
  }

  void send(Send send, byte[] metadata, Block payload) {
    Failure refusal = refusal(send);
    refusal = refusal == null ? absence(send.peer) : refusal;
    if (refusal != null) {
      payload.release();
      send.fail(refusal);
    } else if (site.undecided) {
      payload.release();
      sends.add(send); // to fail with the cause that is agreed
    } else if (send.peer == site.rank.rank) {
      site.observer.messageSent(send.peer, payload.size());
      deposit(send.peer, send.tag, metadata, payload);
      send.succeed(null);
    } else {
      sends.add(send);
      site.backlog.add(send.peer, payload.size(), metadata.length);
      Outgoing chunk = Outgoing.of(send, site.rank.epoch, OPERATION, send.tag, metadata, payload);
      site.transport.link(send.peer).send(chunk);
    }
  }

  void receive(Receive<?> receive) {
    Failure refusal = refusal(receive);
    if (refusal != null) {
      receive.fail(refusal);
    } else {
      long key = key(receive.peer, receive.tag);
      receives.computeIfAbsent(key, any -> new ArrayDeque<>(2)).addLast(receive);
      match(key);
    }
  }

  void forget(Send send) {
    sends.remove(send);
  }

  /** Withdraws a receive; false if it is not waiting here. */
  boolean withdraw(Receive<?> receive) {
    long key = key(receive.peer, receive.tag);
    ArrayDeque<Receive<?>> waiting = receives.get(key);
    boolean found = waiting != null && waiting.remove(receive);
    if (waiting != null && waiting.isEmpty()) {
      receives.remove(key);
    }
    return found;
  }

  private @Nullable Failure refusal(Transfer<?> transfer) {
    Failure refusal = site.refusal(transfer.epoch);
    return refusal != null ? refusal : transfer.cancellation;
  }

  /** While ranks agree on a failure, what this rank thinks of a peer is only a proposal. */
  private @Nullable Failure absence(int peer) {
    return site.undecided ? null : site.peers.absence(peer);
  }

  private void deposit(int source, int tag, byte[] metadata, Block payload) {
    inbox.add(key(source, tag), source, metadata, payload);
    match(key(source, tag));
  }

  private void match(long key) {
    ArrayDeque<Receive<?>> waiting = receives.get(key);
    while (waiting != null && !waiting.isEmpty()) {
      Stored message = waiting.getFirst().poll(inbox, key);
      if (message != null) {
        deliver(waiting.removeFirst(), message);
      } else if (waiting.getFirst().isExpired()) {
        waiting.removeFirst();
      } else if (!inbox.isEmpty(key)) {
        blocked.add(key);
        return;
      } else {
        Failure absence = absence(waiting.getFirst().peer);
        if (absence == null) {
          return;
        }
        waiting.removeFirst().fail(absence);
      }
    }
    receives.remove(key);
  }

  private void deliver(Receive<?> receive, Stored message) {
    if (!message.isOnDisk()) {
      receive.complete(message);
      return;
    }
    Inbox from = inbox;
    site.threads.helper.execute(
        () -> {
          try {
            receive.complete(site.inboxes.load(from, message, site.timeoutNanos, () -> {}));
          } catch (IOException e) {
            Failure why = from.closedBy();
            receive.fail(why == null ? site.diskFailed(e).failure() : why);
          } catch (DovetailException e) {
            receive.fail(e.failure());
          } catch (InterruptedException | RuntimeException | Error e) {
            int rank = site.rank.rank;
            String text = site.peers.name(rank) + " could not reload a message: " + e;
            receive.fail(Failure.of(Failure.Kind.INTERNAL, rank, text));
          }
        });
  }

  private static long key(int source, int tag) {
    return ((long) source << 32) | Integer.toUnsignedLong(tag);
  }
}

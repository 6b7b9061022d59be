package dev.dovetail.engine.internal.exchange;

import dev.dovetail.buffer.internal.Block;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.link.ChunkOrigin;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.channel.link.OutgoingChunk;
import dev.dovetail.engine.internal.event.EngineListener;
import dev.dovetail.engine.internal.event.WaitCause;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.profile.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The point-to-point messages that are on their way out. */
public final class MessageSender {
  private static final long WITHDRAW_NANOS = 500_000_000;

  private final JobRanks ranks;
  private final Lifecycle lifecycle;
  private final Links links;
  private final PeerHealth health;
  private final Backlog backlog;
  private final MessageReceiver local;
  private final Waits waits;
  private final EngineListener listener;
  private final Set<Send> sends = new LinkedHashSet<>();

  public MessageSender(
      JobRanks ranks,
      Lifecycle lifecycle,
      Links links,
      PeerHealth health,
      Backlog backlog,
      MessageReceiver local,
      Waits waits,
      EngineListener listener) {
    this.ranks = ranks;
    this.lifecycle = lifecycle;
    this.links = links;
    this.health = health;
    this.backlog = backlog;
    this.local = local;
    this.waits = waits;
    this.listener = listener;
  }

  /** From any thread: returns a send that has yet to be started. */
  public Send create(int epoch, int peer, int tag) {
    return new Send(epoch, peer, tag);
  }

  boolean isSending() {
    return !sends.isEmpty();
  }

  /** Fails the sends to a peer that has left. */
  void onAbsent(int peer, Failure why) {
    for (Send send : List.copyOf(sends)) {
      if (send.peer == peer) {
        sends.remove(send);
        send.fail(why);
      }
    }
  }

  void endAll(Failure cause) {
    sends.forEach(send -> send.cancellation = cause);
    links.all().forEach(link -> link.drop(origin -> origin instanceof Send));
    failWaiters(cause);
    sends.clear();
  }

  void failWaiters(Failure cause) {
    sends.forEach(send -> send.fail(cause));
  }

  /** Succeeds once the message is in the channel and its memory is free. */
  public final class Send extends Transfer<@Nullable Void> implements ChunkOrigin {
    private Send(int epoch, int peer, int tag) {
      super(ranks, lifecycle, waits, epoch, peer, tag);
    }

    /** In the loop: takes ownership of the payload. */
    void start(byte[] metadata, Block payload) {
      Failure refusal = refusal();
      refusal = refusal == null ? health.agreedAbsence(peer) : refusal;
      if (refusal != null) {
        payload.release();
        fail(refusal);
      } else if (lifecycle.isAgreeing()) {
        payload.release();
        sends.add(this); // to fail with the cause that is agreed
      } else if (peer == ranks.self()) {
        listener.messageSent(peer, payload.size());
        local.deposit(peer, tag, metadata, payload);
        succeed(null);
      } else {
        sends.add(this);
        backlog.add(peer, payload.size(), metadata.length);
        links
            .to(peer)
            .send(OutgoingChunk.of(this, lifecycle.epoch(), OPERATION, tag, metadata, payload));
      }
    }

    @Override
    public String title() {
      return "the send of tag " + tag + " to rank " + peer;
    }

    @Override
    protected String missing() {
      return ranks.name(peer) + " has not taken it";
    }

    /** A message that has begun to move cannot be recalled, so it may still arrive. */
    @Override
    protected void expire(String explanation) throws InterruptedException {
      Failure cause = Failure.of(Failure.Kind.TIMEOUT, peer, explanation);
      threads.tasks.execute(() -> abort(cause));
      threads.driver.await(this, WITHDRAW_NANOS);
      fail(cause);
    }

    @Override
    void abort(Failure cause) {
      cancellation = cause;
      if (peer != ranks.self() && !isDone()) {
        links.to(peer).drop(origin -> origin == this);
      }
      if (!lifecycle.acceptsWork()) {
        fail(cause);
      }
    }

    @Override
    public void written(int to, OutgoingChunk chunk) {
      backlog.remove(to, chunk);
      if (!isDone()) {
        listener.messageSent(to, chunk.payloadBytes);
      }
      sends.remove(this);
      succeed(null);
    }

    /** Unless it was cancelled, the link has gone, and the cause is about to be reported. */
    @Override
    public void dropped(int to, OutgoingChunk chunk) {
      backlog.remove(to, chunk);
      if (cancellation != null) {
        sends.remove(this);
        fail(cancellation);
      }
    }

    @Override
    public void waited(int to, WaitCause cause, long nanos) {
      listener.messageWaited(to, cause, nanos);
    }
  }
}

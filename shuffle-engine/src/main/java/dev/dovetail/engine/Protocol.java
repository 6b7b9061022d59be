package dev.dovetail.engine;

import dev.dovetail.buffer.internal.Memory;
import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.Network;
import dev.dovetail.engine.internal.channel.compress.CompressedNetwork;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import dev.dovetail.engine.internal.collective.Collectives;
import dev.dovetail.engine.internal.exchange.Backlog;
import dev.dovetail.engine.internal.exchange.Commands;
import dev.dovetail.engine.internal.exchange.Directory;
import dev.dovetail.engine.internal.exchange.ExchangeFailures;
import dev.dovetail.engine.internal.exchange.Exchanges;
import dev.dovetail.engine.internal.exchange.Extraction;
import dev.dovetail.engine.internal.exchange.Intake;
import dev.dovetail.engine.internal.exchange.MessageReceiver;
import dev.dovetail.engine.internal.exchange.MessageSender;
import dev.dovetail.engine.internal.exchange.Openings;
import dev.dovetail.engine.internal.exchange.Queries;
import dev.dovetail.engine.internal.exchange.QueryIntake;
import dev.dovetail.engine.internal.exchange.RankWorkload;
import dev.dovetail.engine.internal.inbox.Inboxes;
import dev.dovetail.engine.internal.lifecycle.DiskFailures;
import dev.dovetail.engine.internal.lifecycle.EpochBarrier;
import dev.dovetail.engine.internal.lifecycle.EpochSettings;
import dev.dovetail.engine.internal.lifecycle.FailureCoordinator;
import dev.dovetail.engine.internal.lifecycle.GracefulClose;
import dev.dovetail.engine.internal.lifecycle.Heartbeats;
import dev.dovetail.engine.internal.lifecycle.Lifecycle;
import dev.dovetail.engine.internal.lifecycle.PeerHealth;
import dev.dovetail.engine.internal.loop.FailureExceptions;
import dev.dovetail.engine.internal.loop.LoopClock;
import dev.dovetail.engine.internal.loop.Threads;
import dev.dovetail.engine.internal.loop.Waits;
import dev.dovetail.engine.internal.telemetry.Telemetry;
import dev.dovetail.engine.internal.worker.Announcements;
import dev.dovetail.engine.internal.worker.Dispatcher;
import dev.dovetail.engine.internal.worker.ProgressFunctions;
import dev.dovetail.engine.internal.worker.Wiring;
import dev.dovetail.engine.internal.worker.Worker;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.internal.Catalogue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds one rank's protocol and connects its parts. Only the API and tests read the fields. */
final class Protocol {
  /** Received chunks spill before queued ones, which will leave by themselves. */
  private static final int RECEIVED_PRIORITY = 0;

  private static final int QUEUED_PRIORITY = -1;

  private static final FailureExceptions EXCEPTIONS =
      new FailureExceptions() {
        @Override
        public RuntimeException create(Failure failure, @Nullable Throwable cause) {
          return new DovetailException(failure, cause);
        }

        @Override
        public @Nullable Failure failureOf(Throwable thrown) {
          return thrown instanceof DovetailException failed ? failed.failure() : null;
        }
      };

  final JobRanks ranks;
  final Lifecycle lifecycle;
  final Links links;
  final Backlog backlog;
  final Commands commands;
  final Intake intake;
  final QueryIntake queries;
  final Extraction extraction;
  final Collectives collectives;
  final MessageSender sender;
  final MessageReceiver receiver;
  final Announcements announcements;
  final ProgressFunctions functions;
  final EpochBarrier barrier;
  final Worker worker;

  Protocol(Wiring wiring, Memory memory, EpochSettings settings, Telemetry telemetry) {
    Threads threads = wiring.threads();
    ranks = new JobRanks(wiring.rank(), wiring.ranks(), wiring.network()::host);
    var clock = new LoopClock(wiring.platform().nanoClock());
    var waits = new Waits(threads, clock, telemetry, EXCEPTIONS);
    var disk = new DiskFailures(ranks, threads.tasks, EXCEPTIONS);
    Consumer<Throwable> onDiskFailure = cause -> memory.failWaiters(disk.report(cause));
    lifecycle = new Lifecycle(ranks.self(), settings, telemetry);
    CompressedNetwork.Terms compression = wiring.compression();
    Network network =
        compression == null
            ? wiring.network()
            : new CompressedNetwork(wiring.network(), compression, threads.tasks, clock, telemetry);
    links =
        new Links(
            ranks,
            network,
            memory,
            settings.budget(),
            clock,
            threads.tasks,
            onDiskFailure,
            telemetry);
    var health = new PeerHealth(ranks, links, lifecycle);

    var inboxes = new Inboxes(memory, threads.driver, clock, telemetry);
    backlog = new Backlog(ranks.count(), lifecycle);
    var openings = new Openings(ranks, links);
    var directory = new Directory(ranks.count(), openings);
    var scopes = new Queries(ranks, links, directory, memory, telemetry);
    var failing = new ExchangeFailures(ranks, lifecycle, links, health, directory, openings, clock);
    var exchanges =
        new Exchanges(
            ranks, lifecycle, links, inboxes, backlog, directory, openings, scopes, failing, clock,
            telemetry);
    commands = new Commands(threads, waits, clock, exchanges);
    receiver = new MessageReceiver(ranks, lifecycle, health, inboxes, disk, waits, telemetry);
    sender =
        new MessageSender(ranks, lifecycle, links, health, backlog, receiver, waits, telemetry);
    intake = new Intake(ranks.self(), commands, memory, backlog, lifecycle, failing, waits, clock);
    queries = new QueryIntake(ranks, scopes, commands, inboxes, threads);
    extraction = new Extraction(inboxes, lifecycle, disk, waits, clock);
    collectives = new Collectives(ranks, intake, extraction, waits, threads);
    var workload =
        new RankWorkload(
            directory, openings, scopes, failing, sender, receiver, links, inboxes, memory, waits);

    var failures =
        new FailureCoordinator(ranks, lifecycle, links, health, workload, clock, telemetry);
    var heartbeats =
        new Heartbeats(ranks, lifecycle, links, health, failures, workload, clock, telemetry);
    var closing = new GracefulClose(ranks, lifecycle, links, health, failures, workload, clock);
    // Flush the spill queue twice: a running task may enqueue a delete.
    Executor afterSpills =
        task ->
            memory.runOnSpillThread(
                () -> memory.runOnSpillThread(() -> threads.tasks.execute(task)));
    barrier =
        new EpochBarrier(
            ranks,
            lifecycle,
            links,
            health,
            failures,
            workload,
            clock,
            waits,
            afterSpills,
            telemetry);

    announcements = new Announcements(ranks, links, threads.tasks);
    functions = new ProgressFunctions(ranks, failures, threads.driver, clock, telemetry);
    var dispatcher =
        new Dispatcher(
            ranks,
            lifecycle,
            links,
            health,
            heartbeats,
            failures,
            announcements,
            exchanges,
            scopes,
            receiver,
            workload);
    worker =
        new Worker(
            ranks,
            lifecycle,
            links,
            dispatcher,
            commands,
            workload,
            failures,
            heartbeats,
            barrier,
            closing,
            functions,
            memory,
            threads,
            clock,
            telemetry);

    disk.onFailure(barrier::onDiskFailure);
    memory.onSpillFailure(onDiskFailure);
    memory.addSource(inboxes::spill, RECEIVED_PRIORITY);
    memory.addSource(links::spill, QUEUED_PRIORITY);
    telemetry.watch(Catalogue.COMMAND_QUEUE_DEPTH, commands::depth);
    for (Link link : links.all()) {
      telemetry.watch(
          Catalogue.PEER_TRANSPORT,
          Labels.of("peer", Integer.toString(link.peer), "transport", link.transport()),
          () -> link.isOpen() ? 1 : 0);
    }
    String host = network.host(ranks.self());
    long onHost = links.all().stream().filter(link -> network.host(link.peer).equals(host)).count();
    telemetry.watch(Catalogue.PEERS_ON_HOST, () -> onHost);
    telemetry.watch(Catalogue.SEND_QUEUE, backlog::total);
    telemetry.watch(Catalogue.RECEIVE_QUEUE, inboxes::residentBytes);
  }
}

package dev.dovetail.simulation.workload;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.simulation.world.Branch;
import dev.dovetail.simulation.world.Socket;
import dev.dovetail.simulation.world.World;
import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Summary;
import dev.dovetail.stats.internal.Catalogue;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What must hold of one rank after each of its threads' turns, and at the end. */
final class Invariants {
  /** A snapshot costs as much as a hundred turns, so counters are compared only so often. */
  private static final int TURNS_PER_SNAPSHOT = 200;

  private final World world;
  private final User user;
  private final List<User> users;
  private MemoryUsage before;
  private Snapshot lifetime = Snapshot.empty();

  Invariants(User user, List<User> users) {
    this.world = user.world;
    this.user = user;
    this.users = users;
    this.before = user.assembly.memory().usage();
  }

  void afterTurn() {
    MemoryUsage usage = user.assembly.memory().usage();
    long charged = usage.usedBytes() + usage.reservedBytes();
    // A reset may lower the limit below what is held, which must then only shrink.
    long allowed = Math.max(usage.limitBytes(), before.usedBytes() + before.reservedBytes());
    if (charged > allowed
        || usage.usedBytes() < 0
        || usage.reservedBytes() < checkCredit()
        || usage.peakBytes() < Math.max(charged, before.peakBytes())
        || usage.spilledBytes() < before.spilledBytes()) {
      fail("the ledger went from " + before + " to " + usage);
    }
    before = usage;
    if (world.oneIn(TURNS_PER_SNAPSHOT)) {
      checkCounters();
    }
  }

  /** Call it once the engine is closed and all threads are idle. */
  void atTheEnd() {
    checkCounters();
    MemoryUsage usage = user.assembly.memory().usage();
    List<Socket> sockets = user.machine.sockets.all();
    if (usage.usedBytes() != 0 || usage.reservedBytes() != 0) {
      fail("memory has leaked: " + usage);
    }
    if (user.machine.disk.files != 0 || !sockets.stream().allMatch(Socket::isClosed)) {
      fail("a spill file or socket has leaked");
    }
    if (user.assembly.backlogBytes() != 0) {
      fail(user.assembly.backlogBytes() + " bytes still count as queued");
    }
    expect(
        Catalogue.WIRE_SEND,
        sockets.stream().mapToLong(socket -> socket.bytesWritten + socket.bufferedOutput).sum());
    expect(
        Catalogue.WIRE_RECV,
        sockets.stream().mapToLong(socket -> socket.bytesRead - socket.bufferedInput).sum());
    expect(Catalogue.COPY_HOST_TO_DISK, usage.spilledBytes());
    expect(Catalogue.OPERATIONS_ACTIVE, 0);
    expect(Catalogue.NEGATIVE_VALUES, 0);
    expect(Catalogue.STATISTICS_INSTANCES, 1);
    if (lifetime.get(Catalogue.SPILL_COMPACTED.name()).sum() > 0) {
      world.reach(Branch.SPILL_FILE_COMPACTED);
    }
    if (lifetime.find(Catalogue.DECOMPRESSION_TIME.name()).isPresent()) {
      world.reach(Branch.BLOCK_EXPANDED);
    }
    Map<Labels, Summary> spills = lifetime.series(Catalogue.COPY_HOST_TO_DISK.name());
    for (String trigger : List.of("allocation", "receive", "buffer-count")) {
      if (spills.get(Labels.of("trigger", trigger)).count() > 0) {
        world.reach(
            Branch.valueOf("SPILLED_FOR_" + trigger.toUpperCase(Locale.ROOT).replace('-', '_')));
      }
    }
  }

  /** Call it when the rank has ended all operations of an act without fault, and is idle. */
  void atRest(long userBytes) {
    MemoryUsage usage = user.assembly.memory().usage();
    if (usage.usedBytes() != userBytes || user.machine.disk.files != 0) {
      fail(
          "with nothing under way it holds "
              + usage
              + " and "
              + user.machine.disk.files
              + " files");
    }
    long given = 0;
    for (Link link : user.assembly.links().all()) {
      given += link.creditGiven();
      if (link.creditHeld() != opposite(link).creditGiven()) {
        fail("credit with rank " + link.peer + " has leaked");
      }
    }
    long staging =
        2L * user.assembly.links().all().size() * user.assembly.budget().stagingBytes()
            + user.machine.channelBytes();
    if (usage.reservedBytes() != given + staging + user.ballastBytes()) {
      fail("of " + usage + ", only " + (given + staging + user.ballastBytes()) + " have an owner");
    }
  }

  /** Returns the standing credit that it has given. */
  private long checkCredit() {
    long given = 0;
    for (Link link : user.assembly.links().all()) {
      Link back = opposite(link);
      given += link.creditGiven();
      boolean inStep =
          link.isInSameEpoch() && back.isInSameEpoch() && link.peerEpoch() == back.peerEpoch();
      if (link.creditHeld() < 0
          || (inStep
              && (link.creditHeld() > back.creditGiven()
                  || back.creditHeld() > link.creditGiven()))) {
        fail("it and rank " + link.peer + " hold more credit than they gave each other");
      }
    }
    return given;
  }

  private Link opposite(Link link) {
    return users.get(link.peer).assembly.links().to(user.rank);
  }

  private void checkCounters() {
    Snapshot next = user.engine.statistics().lifetime();
    for (String name : lifetime.names()) {
      if (lifetime.metric(name).kind() != Kind.GAUGE) {
        Map<Labels, Summary> now = next.series(name);
        lifetime
            .series(name)
            .forEach(
                (labels, was) -> {
                  Summary is = now.get(labels);
                  if (is == null || is.count() < was.count() || is.sum() < was.sum()) {
                    fail(name + labels + " fell from " + was + " to " + is);
                  }
                });
      }
    }
    lifetime = next;
  }

  private void expect(Metric metric, long value) {
    long found = lifetime.find(metric.name()).map(Summary::sum).orElse(0L);
    if (found != value) {
      fail(metric.name() + " is " + found + ", not " + value);
    }
  }

  private void fail(String text) {
    throw world.violation("rank " + user.rank + ": " + text, null);
  }
}

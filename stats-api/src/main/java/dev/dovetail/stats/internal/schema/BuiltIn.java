package dev.dovetail.stats.internal.schema;

import static dev.dovetail.stats.internal.schema.MetricSpec.Type.COUNTER;
import static dev.dovetail.stats.internal.schema.MetricSpec.Type.DISTRIBUTION;
import static dev.dovetail.stats.internal.schema.MetricSpec.Type.GAUGE;
import static dev.dovetail.stats.internal.schema.MetricUnit.BYTES;
import static dev.dovetail.stats.internal.schema.MetricUnit.COUNT;
import static dev.dovetail.stats.internal.schema.MetricUnit.NANOSECONDS;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/**
 * The definition of every built-in statistic; {@code PEER_SEND} is named {@code peer-send}. A test
 * holds the table in docs/metrics.md to these constants.
 */
@SuppressWarnings("ImmutableEnumChecker") // MetricSpec is immutable.
public enum BuiltIn {
  SHUFFLE_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each shuffle chunk sent to another rank."),
  SHUFFLE_PAYLOAD_RECV(
      DISTRIBUTION, BYTES, "Payload size of each shuffle chunk received from another rank."),
  SHUFFLE_PAYLOAD_LOCAL(
      DISTRIBUTION, BYTES, "Payload size of each shuffle chunk that stayed on its rank."),
  SHUFFLE_PARTITION_SIZE(
      DISTRIBUTION,
      BYTES,
      "Payload size of each partition this rank owned when a shuffle finished."),
  ALLGATHER_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each all-gather chunk sent to another rank."),
  ALLGATHER_PAYLOAD_RECV(
      DISTRIBUTION, BYTES, "Payload size of each all-gather chunk received from another rank."),
  BROADCAST_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each broadcast chunk sent to another rank."),
  BROADCAST_PAYLOAD_RECV(
      DISTRIBUTION, BYTES, "Payload size of each broadcast chunk received from another rank."),
  ALLREDUCE_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each all-reduce chunk sent to another rank."),
  ALLREDUCE_PAYLOAD_RECV(
      DISTRIBUTION, BYTES, "Payload size of each all-reduce chunk received from another rank."),
  SPARSE_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each sparse all-to-all chunk sent to another rank."),
  SPARSE_PAYLOAD_RECV(
      DISTRIBUTION,
      BYTES,
      "Payload size of each sparse all-to-all chunk received from another rank."),
  MESSAGE_PAYLOAD_SEND(
      DISTRIBUTION, BYTES, "Payload size of each tagged message sent to another rank."),
  MESSAGE_PAYLOAD_RECV(
      DISTRIBUTION, BYTES, "Payload size of each tagged message received from another rank."),
  /** Labels: peer. */
  PEER_SEND(COUNTER, BYTES, "Payload bytes sent to each peer."),
  /** Labels: peer. */
  PEER_RECV(COUNTER, BYTES, "Payload bytes received from each peer."),
  /** Labels: peer. */
  PEER_MESSAGES_SEND(COUNTER, COUNT, "Chunks and messages sent to each peer."),
  /** Labels: peer. */
  PEER_MESSAGES_RECV(COUNTER, COUNT, "Chunks and messages received from each peer."),
  WIRE_SEND(COUNTER, BYTES, "Bytes written to links, with headers, metadata and control frames."),
  WIRE_RECV(COUNTER, BYTES, "Bytes read from links, with headers, metadata and control frames."),
  /** Labels: codec. */
  COMPRESSION_INPUT(COUNTER, BYTES, "Bytes of frames that were given to a codec before sending."),
  /** Labels: codec. */
  COMPRESSION_OUTPUT(
      COUNTER, BYTES, "Bytes that were sent for them; input over output is the compression ratio."),
  /** Labels: codec. */
  COMPRESSION_TIME(COUNTER, NANOSECONDS, "Time that the compression threads spent compressing."),
  /** Labels: codec. */
  DECOMPRESSION_TIME(
      COUNTER,
      NANOSECONDS,
      "Time that the compression threads spent checking and expanding received blocks."),
  EAGER_SENDS(COUNTER, COUNT, "Small chunks sent at once against standing credit."),
  RENDEZVOUS_SENDS(
      COUNTER, COUNT, "Large chunks sent into memory that the receiver had set aside."),
  CREDIT_OFFERS(
      COUNTER, COUNT, "Times a sender had to ask a receiver for memory before it could send."),
  /** Labels: kind, outcome. */
  OPERATIONS(COUNTER, COUNT, "Operations that have ended, by kind and outcome."),
  /** Labels: peer, cause. */
  WAIT(
      COUNTER,
      NANOSECONDS,
      "Time that operations spent waiting, by the peer waited for and the cause."),
  INSERT_BLOCKED(COUNTER, NANOSECONDS, "Time that inserting threads were held up by backpressure."),
  THREAD_BLOCKED(
      COUNTER,
      NANOSECONDS,
      "Time that threads waited outside operations: to connect, reset, gather, pass a message"
          + " or queue a command."),
  EVENT_LOOP_TOTAL(
      COUNTER, NANOSECONDS, "Time the progress loop was busy; its rate is the busy share."),
  EVENT_LOOP_CYCLES(COUNTER, COUNT, "Cycles of the progress loop."),
  /** Labels: function. */
  EVENT_LOOP_STALLS(COUNTER, COUNT, "Times a progress function held up the progress loop."),
  ENGINE_RESETS(COUNTER, COUNT, "Engine resets that this rank has joined."),
  PEERS_LOST(COUNTER, COUNT, "Peers whose connection broke or fell silent."),
  /** Labels: peer. */
  LOST_PEER(
      COUNTER,
      COUNT,
      "Failures in which the ranks agreed that this peer was lost. Absent until there is one."),
  STRANGERS_DROPPED(COUNTER, COUNT, "Connections dropped because they failed the handshake."),
  /** Labels: kind. */
  OPERATION_DURATION(
      DISTRIBUTION, NANOSECONDS, "Time from the start of each operation on this rank to its end."),
  STATISTICS_INSTANCES(
      GAUGE,
      COUNT,
      "Distinct Statistics objects held by the live components of the rank; anything but 1 is a"
          + " fault."),
  OPERATIONS_ACTIVE(GAUGE, COUNT, "Operations that have started and not ended."),
  OLDEST_OPERATION_AGE(
      GAUGE, NANOSECONDS, "Age of the oldest unfinished operation, or 0 if there is none."),
  COMMAND_QUEUE_DEPTH(GAUGE, COUNT, "Commands waiting for the progress thread."),
  SEND_QUEUE(GAUGE, BYTES, "Bytes inserted and not yet sent."),
  RECEIVE_QUEUE(GAUGE, BYTES, "Bytes received and not yet extracted."),
  PEERS_CONNECTED(GAUGE, COUNT, "Peers with an open connection."),
  PEERS_ON_HOST(GAUGE, COUNT, "Peers that advertise the same host as this rank."),
  /** Labels: peer, transport. */
  PEER_TRANSPORT(GAUGE, COUNT, "1 while a peer is connected over that transport: tcp, tls or shm."),
  MEMORY_USED(GAUGE, BYTES, "Footprint of live buffers, with their chunks' metadata."),
  MEMORY_RESERVED(GAUGE, BYTES, "Bytes set aside in reservations and in credit granted to peers."),
  MEMORY_PEAK(GAUGE, BYTES, "The most memory that was ever used and reserved together."),
  MEMORY_LIMIT(GAUGE, BYTES, "The off-heap budget of this rank."),
  MEMORY_POOLED(
      GAUGE, BYTES, "Idle buffers kept for reuse; they are freed when the budget needs the room."),
  SPILL_DISK_USED(GAUGE, BYTES, "Size of the spill files that exist now."),
  SPILL_COMPACTED(
      COUNTER, BYTES, "Bytes copied out of sparse spill files so that those could be deleted."),
  ALLOC_HOST(
      DISTRIBUTION,
      BYTES,
      "Size of each off-heap buffer handed out, whether pooled, fresh or wrapped."),
  ALLOC_ARROW(DISTRIBUTION, BYTES, "Size of each allocation of an Arrow allocator."),
  /** Labels: allocator. */
  MEMORY_ARROW(GAUGE, BYTES, "Memory that Arrow allocators hold, outside the budget."),
  ARROW_MAPPED(
      COUNTER,
      BYTES,
      "Arrow batches and dictionaries put in temporary files because the budget could not hold"
          + " them."),
  MEMORY_OVERBOOKED(
      DISTRIBUTION, BYTES, "Bytes of each overbooked reservation that did not fit the budget."),
  MEMORY_BUDGET_NEEDED(
      DISTRIBUTION,
      BYTES,
      "Sampled while chunks are on disk; the maximum is the budget that would have avoided"
          + " spilling."),
  /** Labels: stage. */
  MEMORY_WAIT(
      DISTRIBUTION,
      NANOSECONDS,
      "Time that threads wait for memory, recorded in pieces of at most one second, so that the"
          + " sum rises while a wait lasts."),
  /** Labels: stage. */
  MEMORY_WAIT_DURATION(
      DISTRIBUTION, NANOSECONDS, "Whole length of each wait for memory, recorded when it ends."),
  /** Labels: trigger. */
  COPY_HOST_TO_DISK(DISTRIBUTION, BYTES, "Payload and metadata of each chunk spilled to disk."),
  /** Labels: trigger. */
  COPY_HOST_TO_DISK_TIME(
      DISTRIBUTION, NANOSECONDS, "Time to checksum and write each spilled chunk."),
  /** Labels: trigger. */
  COPY_DISK_TO_HOST(
      DISTRIBUTION,
      BYTES,
      "Payload and metadata of each chunk read back, by what had made it spill."),
  /** Labels: trigger. */
  COPY_DISK_TO_HOST_TIME(DISTRIBUTION, NANOSECONDS, "Time to read and verify each spilled chunk."),
  /** Labels: trigger. */
  SPILLABLE_FREED(DISTRIBUTION, BYTES, "Bytes that each call of a user's Spillable said it freed."),
  GC_PAUSE(
      DISTRIBUTION,
      NANOSECONDS,
      "Each stop-the-world pause of the rank's JVM, to the millisecond."),
  /** Labels: cause, peer. */
  VERDICT_BLAME(
      COUNTER,
      NANOSECONDS,
      "Wait time that a finding attributes to the rank named by peer. Absent until there is a finding."),
  GC_COORDINATED(
      COUNTER,
      COUNT,
      "Coordinated collections that this rank made for its JVM, by whether the JVM obeyed."
          + " Absent until there is one."),
  /** Labels: outcome. */
  QUERY_DURATION(
      DISTRIBUTION,
      NANOSECONDS,
      "Time from opening each query to closing it. Absent until there is one."),
  LISTENER_EVENTS_DROPPED(
      COUNTER,
      COUNT,
      "Events that the listeners were too far behind to be told. Absent until there is a listener."),
  TRACE_EVENTS_DROPPED(COUNTER, COUNT, "Trace events that newer ones pushed out of the ring."),
  NEGATIVE_VALUES(
      COUNTER, COUNT, "Negative values that were recorded as 0. Absent until there is one."),
  SERIES_OVERFLOW(
      COUNTER,
      COUNT,
      "Look-ups of a label set or memory scope beyond the cap. Absent until there is one.");

  private static final Map<String, BuiltIn> BY_NAME =
      Arrays.stream(values()).collect(toUnmodifiableMap(each -> each.spec.name(), each -> each));

  private final MetricSpec spec;
  private final String help;

  BuiltIn(MetricSpec.Type type, MetricUnit unit, String help) {
    this.spec = new MetricSpec(name().toLowerCase(Locale.ROOT).replace('_', '-'), type, unit);
    this.help = help;
  }

  public MetricSpec spec() {
    return spec;
  }

  public String help() {
    return help;
  }

  public static boolean hasName(String name) {
    return BY_NAME.containsKey(name);
  }

  /** Tells Dovetail's own registrations from those of a user who chose the same name. */
  @SuppressWarnings(
      "ReferenceEquality") // Names are computed, so a user's literal is another object.
  public static boolean isOwn(String name, String help) {
    BuiltIn builtIn = BY_NAME.get(name);
    return builtIn != null && builtIn.spec.name() == name && builtIn.help.equals(help);
  }
}

package dev.dovetail.stats.internal;

import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;

/** Every built-in statistic. A test holds the table in docs/metrics.md to these constants. */
public final class Catalogue {
  public static final Metric SHUFFLE_PAYLOAD_SEND =
      Metric.distribution(
          "shuffle-payload-send",
          Unit.BYTES,
          "Payload size of each shuffle chunk sent to another rank.");

  public static final Metric SHUFFLE_PAYLOAD_RECV =
      Metric.distribution(
          "shuffle-payload-recv",
          Unit.BYTES,
          "Payload size of each shuffle chunk received from another rank.");

  public static final Metric SHUFFLE_PAYLOAD_LOCAL =
      Metric.distribution(
          "shuffle-payload-local",
          Unit.BYTES,
          "Payload size of each shuffle chunk that stayed on its rank.");

  public static final Metric SHUFFLE_PARTITION_SIZE =
      Metric.distribution(
          "shuffle-partition-size",
          Unit.BYTES,
          "Payload size of each partition this rank owned when a shuffle finished.");

  public static final Metric ALLGATHER_PAYLOAD_SEND =
      Metric.distribution(
          "allgather-payload-send",
          Unit.BYTES,
          "Payload size of each all-gather chunk sent to another rank.");

  public static final Metric ALLGATHER_PAYLOAD_RECV =
      Metric.distribution(
          "allgather-payload-recv",
          Unit.BYTES,
          "Payload size of each all-gather chunk received from another rank.");

  public static final Metric BROADCAST_PAYLOAD_SEND =
      Metric.distribution(
          "broadcast-payload-send",
          Unit.BYTES,
          "Payload size of each broadcast chunk sent to another rank.");

  public static final Metric BROADCAST_PAYLOAD_RECV =
      Metric.distribution(
          "broadcast-payload-recv",
          Unit.BYTES,
          "Payload size of each broadcast chunk received from another rank.");

  public static final Metric ALLREDUCE_PAYLOAD_SEND =
      Metric.distribution(
          "allreduce-payload-send",
          Unit.BYTES,
          "Payload size of each all-reduce chunk sent to another rank.");

  public static final Metric ALLREDUCE_PAYLOAD_RECV =
      Metric.distribution(
          "allreduce-payload-recv",
          Unit.BYTES,
          "Payload size of each all-reduce chunk received from another rank.");

  public static final Metric SPARSE_PAYLOAD_SEND =
      Metric.distribution(
          "sparse-payload-send",
          Unit.BYTES,
          "Payload size of each sparse all-to-all chunk sent to another rank.");

  public static final Metric SPARSE_PAYLOAD_RECV =
      Metric.distribution(
          "sparse-payload-recv",
          Unit.BYTES,
          "Payload size of each sparse all-to-all chunk received from another rank.");

  public static final Metric MESSAGE_PAYLOAD_SEND =
      Metric.distribution(
          "message-payload-send",
          Unit.BYTES,
          "Payload size of each tagged message sent to another rank.");

  public static final Metric MESSAGE_PAYLOAD_RECV =
      Metric.distribution(
          "message-payload-recv",
          Unit.BYTES,
          "Payload size of each tagged message received from another rank.");

  /** Labels: peer. */
  public static final Metric PEER_SEND =
      Metric.counter("peer-send", Unit.BYTES, "Payload bytes sent to each peer.");

  /** Labels: peer. */
  public static final Metric PEER_RECV =
      Metric.counter("peer-recv", Unit.BYTES, "Payload bytes received from each peer.");

  /** Labels: peer. */
  public static final Metric PEER_MESSAGES_SEND =
      Metric.counter("peer-messages-send", Unit.COUNT, "Chunks and messages sent to each peer.");

  /** Labels: peer. */
  public static final Metric PEER_MESSAGES_RECV =
      Metric.counter(
          "peer-messages-recv", Unit.COUNT, "Chunks and messages received from each peer.");

  public static final Metric WIRE_SEND =
      Metric.counter(
          "wire-send",
          Unit.BYTES,
          "Bytes written to sockets, with headers, metadata and control frames.");

  public static final Metric WIRE_RECV =
      Metric.counter(
          "wire-recv",
          Unit.BYTES,
          "Bytes read from sockets, with headers, metadata and control frames.");

  public static final Metric EAGER_SENDS =
      Metric.counter(
          "eager-sends", Unit.COUNT, "Small chunks sent at once against standing credit.");

  public static final Metric RENDEZVOUS_SENDS =
      Metric.counter(
          "rendezvous-sends",
          Unit.COUNT,
          "Large chunks sent into memory that the receiver had set aside.");

  public static final Metric CREDIT_OFFERS =
      Metric.counter(
          "credit-offers",
          Unit.COUNT,
          "Times a sender had to ask a receiver for memory before it could send.");

  /** Labels: kind, outcome. */
  public static final Metric OPERATIONS =
      Metric.counter("operations", Unit.COUNT, "Operations that have ended, by kind and outcome.");

  /** Labels: peer, cause. */
  public static final Metric WAIT =
      Metric.counter(
          "wait",
          Unit.NANOSECONDS,
          "Time that operations spent waiting, by the peer waited for and the cause.");

  public static final Metric INSERT_BLOCKED =
      Metric.counter(
          "insert-blocked",
          Unit.NANOSECONDS,
          "Time that inserting threads were held up by backpressure.");

  public static final Metric THREAD_BLOCKED =
      Metric.counter(
          "thread-blocked",
          Unit.NANOSECONDS,
          "Time that threads waited outside operations: to connect, reset, gather, pass a message"
              + " or queue a command.");

  public static final Metric EVENT_LOOP_TOTAL =
      Metric.counter(
          "event-loop-total",
          Unit.NANOSECONDS,
          "Time the progress loop was busy; its rate is the busy share.");

  public static final Metric EVENT_LOOP_CYCLES =
      Metric.counter("event-loop-cycles", Unit.COUNT, "Cycles of the progress loop.");

  /** Labels: function. */
  public static final Metric EVENT_LOOP_STALLS =
      Metric.counter(
          "event-loop-stalls", Unit.COUNT, "Times a progress function held up the progress loop.");

  public static final Metric ENGINE_RESETS =
      Metric.counter("engine-resets", Unit.COUNT, "Engine resets that this rank has joined.");

  public static final Metric PEERS_LOST =
      Metric.counter("peers-lost", Unit.COUNT, "Peers whose connection broke or fell silent.");

  public static final Metric STRANGERS_DROPPED =
      Metric.counter(
          "strangers-dropped",
          Unit.COUNT,
          "Connections dropped because they failed the handshake.");

  /** Labels: kind. */
  public static final Metric OPERATION_DURATION =
      Metric.timer(
          "operation-duration", "Time from the start of each operation on this rank to its end.");

  public static final Metric STATISTICS_INSTANCES =
      Metric.gauge(
          "statistics-instances",
          Unit.COUNT,
          "Distinct Statistics objects held by the live components of the rank; anything but 1 is a"
              + " fault.");

  public static final Metric OPERATIONS_ACTIVE =
      Metric.gauge("operations-active", Unit.COUNT, "Operations that have started and not ended.");

  public static final Metric OLDEST_OPERATION_AGE =
      Metric.gauge(
          "oldest-operation-age",
          Unit.NANOSECONDS,
          "Age of the oldest unfinished operation, or 0 if there is none.");

  public static final Metric COMMAND_QUEUE_DEPTH =
      Metric.gauge("command-queue-depth", Unit.COUNT, "Commands waiting for the progress thread.");

  public static final Metric SEND_QUEUE =
      Metric.gauge("send-queue", Unit.BYTES, "Bytes inserted and not yet sent.");

  public static final Metric RECEIVE_QUEUE =
      Metric.gauge("receive-queue", Unit.BYTES, "Bytes received and not yet extracted.");

  public static final Metric PEERS_CONNECTED =
      Metric.gauge("peers-connected", Unit.COUNT, "Peers with an open connection.");

  public static final Metric MEMORY_USED =
      Metric.gauge(
          "memory-used", Unit.BYTES, "Footprint of live buffers, with their chunks' metadata.");

  public static final Metric MEMORY_RESERVED =
      Metric.gauge(
          "memory-reserved",
          Unit.BYTES,
          "Bytes set aside in reservations and in credit granted to peers.");

  public static final Metric MEMORY_PEAK =
      Metric.gauge(
          "memory-peak", Unit.BYTES, "The most memory that was ever used and reserved together.");

  public static final Metric MEMORY_LIMIT =
      Metric.gauge("memory-limit", Unit.BYTES, "The off-heap budget of this rank.");

  public static final Metric MEMORY_POOLED =
      Metric.gauge(
          "memory-pooled",
          Unit.BYTES,
          "Idle buffers kept for reuse; they are freed when the budget needs the room.");

  public static final Metric SPILL_DISK_USED =
      Metric.gauge("spill-disk-used", Unit.BYTES, "Size of the spill files that exist now.");

  public static final Metric SPILL_COMPACTED =
      Metric.counter(
          "spill-compacted",
          Unit.BYTES,
          "Bytes copied out of sparse spill files so that those could be deleted.");

  public static final Metric ALLOC_HOST =
      Metric.distribution(
          "alloc-host",
          Unit.BYTES,
          "Size of each off-heap buffer handed out, whether pooled, fresh or wrapped.");

  public static final Metric ALLOC_ARROW =
      Metric.distribution(
          "alloc-arrow", Unit.BYTES, "Size of each allocation of an Arrow allocator.");

  /** Labels: allocator. */
  public static final Metric MEMORY_ARROW =
      Metric.gauge(
          "memory-arrow", Unit.BYTES, "Memory that Arrow allocators hold, outside the budget.");

  public static final Metric ARROW_MAPPED =
      Metric.counter(
          "arrow-mapped",
          Unit.BYTES,
          "Arrow batches and dictionaries put in temporary files because the budget could not hold"
              + " them.");

  public static final Metric MEMORY_OVERBOOKED =
      Metric.distribution(
          "memory-overbooked",
          Unit.BYTES,
          "Bytes of each overbooked reservation that did not fit the budget.");

  public static final Metric MEMORY_BUDGET_NEEDED =
      Metric.distribution(
          "memory-budget-needed",
          Unit.BYTES,
          "Sampled while chunks are on disk; the maximum is the budget that would have avoided"
              + " spilling.");

  /** Labels: stage. */
  public static final Metric MEMORY_WAIT =
      Metric.timer(
          "memory-wait",
          "Time that threads wait for memory, recorded in pieces of at most one second, so that the"
              + " sum rises while a wait lasts.");

  /** Labels: stage. */
  public static final Metric MEMORY_WAIT_DURATION =
      Metric.timer(
          "memory-wait-duration", "Whole length of each wait for memory, recorded when it ends.");

  /** Labels: trigger. */
  public static final Metric COPY_HOST_TO_DISK =
      Metric.distribution(
          "copy-host-to-disk", Unit.BYTES, "Payload and metadata of each chunk spilled to disk.");

  /** Labels: trigger. */
  public static final Metric COPY_HOST_TO_DISK_TIME =
      Metric.timer("copy-host-to-disk-time", "Time to checksum and write each spilled chunk.");

  /** Labels: trigger. */
  public static final Metric COPY_DISK_TO_HOST =
      Metric.distribution(
          "copy-disk-to-host",
          Unit.BYTES,
          "Payload and metadata of each chunk read back, by what had made it spill.");

  /** Labels: trigger. */
  public static final Metric COPY_DISK_TO_HOST_TIME =
      Metric.timer("copy-disk-to-host-time", "Time to read and verify each spilled chunk.");

  /** Labels: trigger. */
  public static final Metric SPILLABLE_FREED =
      Metric.distribution(
          "spillable-freed",
          Unit.BYTES,
          "Bytes that each call of a user's Spillable said it freed.");

  public static final Metric GC_PAUSE =
      Metric.timer("gc-pause", "Each stop-the-world pause of the rank's JVM, to the millisecond.");

  /** Labels: cause, peer. */
  public static final Metric VERDICT_BLAME =
      Metric.counter(
          "verdict-blame",
          Unit.NANOSECONDS,
          "Waiting that a finding lays on the rank named by peer. Absent until there is one.");

  public static final Metric GC_COORDINATED =
      Metric.counter(
          "gc-coordinated",
          Unit.COUNT,
          "Coordinated collections that this rank made for its JVM, by whether the JVM obeyed."
              + " Absent until there is one.");

  public static final Metric TRACE_EVENTS_DROPPED =
      Metric.counter(
          "trace-events-dropped",
          Unit.COUNT,
          "Trace events that newer ones pushed out of the ring.");

  public static final Metric NEGATIVE_VALUES =
      Metric.counter(
          "negative-values",
          Unit.COUNT,
          "Negative values that were recorded as 0. Absent until there is one.");

  public static final Metric SERIES_OVERFLOW =
      Metric.counter(
          "series-overflow",
          Unit.COUNT,
          "Look-ups of a label set or memory scope beyond the cap. Absent until there is one.");

  private Catalogue() {}
}

package dev.dovetail.stats.internal;

import dev.dovetail.stats.Kind;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.schema.BuiltIn;
import dev.dovetail.stats.internal.schema.MetricSpec;
import java.util.Arrays;
import java.util.List;

/** Each {@link BuiltIn} statistic as the {@link Metric} with which to register it. */
public final class Catalogue {
  public static final Metric SHUFFLE_PAYLOAD_SEND = metric(BuiltIn.SHUFFLE_PAYLOAD_SEND);
  public static final Metric SHUFFLE_PAYLOAD_RECV = metric(BuiltIn.SHUFFLE_PAYLOAD_RECV);
  public static final Metric SHUFFLE_PAYLOAD_LOCAL = metric(BuiltIn.SHUFFLE_PAYLOAD_LOCAL);
  public static final Metric SHUFFLE_PARTITION_SIZE = metric(BuiltIn.SHUFFLE_PARTITION_SIZE);
  public static final Metric ALLGATHER_PAYLOAD_SEND = metric(BuiltIn.ALLGATHER_PAYLOAD_SEND);
  public static final Metric ALLGATHER_PAYLOAD_RECV = metric(BuiltIn.ALLGATHER_PAYLOAD_RECV);
  public static final Metric BROADCAST_PAYLOAD_SEND = metric(BuiltIn.BROADCAST_PAYLOAD_SEND);
  public static final Metric BROADCAST_PAYLOAD_RECV = metric(BuiltIn.BROADCAST_PAYLOAD_RECV);
  public static final Metric ALLREDUCE_PAYLOAD_SEND = metric(BuiltIn.ALLREDUCE_PAYLOAD_SEND);
  public static final Metric ALLREDUCE_PAYLOAD_RECV = metric(BuiltIn.ALLREDUCE_PAYLOAD_RECV);
  public static final Metric SPARSE_PAYLOAD_SEND = metric(BuiltIn.SPARSE_PAYLOAD_SEND);
  public static final Metric SPARSE_PAYLOAD_RECV = metric(BuiltIn.SPARSE_PAYLOAD_RECV);
  public static final Metric MESSAGE_PAYLOAD_SEND = metric(BuiltIn.MESSAGE_PAYLOAD_SEND);
  public static final Metric MESSAGE_PAYLOAD_RECV = metric(BuiltIn.MESSAGE_PAYLOAD_RECV);
  public static final Metric PEER_SEND = metric(BuiltIn.PEER_SEND);
  public static final Metric PEER_RECV = metric(BuiltIn.PEER_RECV);
  public static final Metric PEER_MESSAGES_SEND = metric(BuiltIn.PEER_MESSAGES_SEND);
  public static final Metric PEER_MESSAGES_RECV = metric(BuiltIn.PEER_MESSAGES_RECV);
  public static final Metric WIRE_SEND = metric(BuiltIn.WIRE_SEND);
  public static final Metric WIRE_RECV = metric(BuiltIn.WIRE_RECV);
  public static final Metric COMPRESSION_INPUT = metric(BuiltIn.COMPRESSION_INPUT);
  public static final Metric COMPRESSION_OUTPUT = metric(BuiltIn.COMPRESSION_OUTPUT);
  public static final Metric COMPRESSION_TIME = metric(BuiltIn.COMPRESSION_TIME);
  public static final Metric DECOMPRESSION_TIME = metric(BuiltIn.DECOMPRESSION_TIME);
  public static final Metric EAGER_SENDS = metric(BuiltIn.EAGER_SENDS);
  public static final Metric RENDEZVOUS_SENDS = metric(BuiltIn.RENDEZVOUS_SENDS);
  public static final Metric CREDIT_OFFERS = metric(BuiltIn.CREDIT_OFFERS);
  public static final Metric OPERATIONS = metric(BuiltIn.OPERATIONS);
  public static final Metric WAIT = metric(BuiltIn.WAIT);
  public static final Metric INSERT_BLOCKED = metric(BuiltIn.INSERT_BLOCKED);
  public static final Metric THREAD_BLOCKED = metric(BuiltIn.THREAD_BLOCKED);
  public static final Metric EVENT_LOOP_TOTAL = metric(BuiltIn.EVENT_LOOP_TOTAL);
  public static final Metric EVENT_LOOP_CYCLES = metric(BuiltIn.EVENT_LOOP_CYCLES);
  public static final Metric EVENT_LOOP_STALLS = metric(BuiltIn.EVENT_LOOP_STALLS);
  public static final Metric ENGINE_RESETS = metric(BuiltIn.ENGINE_RESETS);
  public static final Metric PEERS_LOST = metric(BuiltIn.PEERS_LOST);
  public static final Metric LOST_PEER = metric(BuiltIn.LOST_PEER);
  public static final Metric STRANGERS_DROPPED = metric(BuiltIn.STRANGERS_DROPPED);
  public static final Metric OPERATION_DURATION = metric(BuiltIn.OPERATION_DURATION);
  public static final Metric STATISTICS_INSTANCES = metric(BuiltIn.STATISTICS_INSTANCES);
  public static final Metric OPERATIONS_ACTIVE = metric(BuiltIn.OPERATIONS_ACTIVE);
  public static final Metric OLDEST_OPERATION_AGE = metric(BuiltIn.OLDEST_OPERATION_AGE);
  public static final Metric COMMAND_QUEUE_DEPTH = metric(BuiltIn.COMMAND_QUEUE_DEPTH);
  public static final Metric SEND_QUEUE = metric(BuiltIn.SEND_QUEUE);
  public static final Metric RECEIVE_QUEUE = metric(BuiltIn.RECEIVE_QUEUE);
  public static final Metric PEERS_CONNECTED = metric(BuiltIn.PEERS_CONNECTED);
  public static final Metric PEERS_ON_HOST = metric(BuiltIn.PEERS_ON_HOST);
  public static final Metric PEER_TRANSPORT = metric(BuiltIn.PEER_TRANSPORT);
  public static final Metric MEMORY_USED = metric(BuiltIn.MEMORY_USED);
  public static final Metric MEMORY_RESERVED = metric(BuiltIn.MEMORY_RESERVED);
  public static final Metric MEMORY_PEAK = metric(BuiltIn.MEMORY_PEAK);
  public static final Metric MEMORY_LIMIT = metric(BuiltIn.MEMORY_LIMIT);
  public static final Metric MEMORY_POOLED = metric(BuiltIn.MEMORY_POOLED);
  public static final Metric SPILL_DISK_USED = metric(BuiltIn.SPILL_DISK_USED);
  public static final Metric SPILL_COMPACTED = metric(BuiltIn.SPILL_COMPACTED);
  public static final Metric ALLOC_HOST = metric(BuiltIn.ALLOC_HOST);
  public static final Metric ALLOC_ARROW = metric(BuiltIn.ALLOC_ARROW);
  public static final Metric MEMORY_ARROW = metric(BuiltIn.MEMORY_ARROW);
  public static final Metric ARROW_MAPPED = metric(BuiltIn.ARROW_MAPPED);
  public static final Metric MEMORY_OVERBOOKED = metric(BuiltIn.MEMORY_OVERBOOKED);
  public static final Metric MEMORY_BUDGET_NEEDED = metric(BuiltIn.MEMORY_BUDGET_NEEDED);
  public static final Metric MEMORY_WAIT = metric(BuiltIn.MEMORY_WAIT);
  public static final Metric MEMORY_WAIT_DURATION = metric(BuiltIn.MEMORY_WAIT_DURATION);
  public static final Metric COPY_HOST_TO_DISK = metric(BuiltIn.COPY_HOST_TO_DISK);
  public static final Metric COPY_HOST_TO_DISK_TIME = metric(BuiltIn.COPY_HOST_TO_DISK_TIME);
  public static final Metric COPY_DISK_TO_HOST = metric(BuiltIn.COPY_DISK_TO_HOST);
  public static final Metric COPY_DISK_TO_HOST_TIME = metric(BuiltIn.COPY_DISK_TO_HOST_TIME);
  public static final Metric SPILLABLE_FREED = metric(BuiltIn.SPILLABLE_FREED);
  public static final Metric GC_PAUSE = metric(BuiltIn.GC_PAUSE);
  public static final Metric VERDICT_BLAME = metric(BuiltIn.VERDICT_BLAME);
  public static final Metric GC_COORDINATED = metric(BuiltIn.GC_COORDINATED);
  public static final Metric QUERY_DURATION = metric(BuiltIn.QUERY_DURATION);
  public static final Metric LISTENER_EVENTS_DROPPED = metric(BuiltIn.LISTENER_EVENTS_DROPPED);
  public static final Metric TRACE_EVENTS_DROPPED = metric(BuiltIn.TRACE_EVENTS_DROPPED);
  public static final Metric NEGATIVE_VALUES = metric(BuiltIn.NEGATIVE_VALUES);
  public static final Metric SERIES_OVERFLOW = metric(BuiltIn.SERIES_OVERFLOW);

  private Catalogue() {}

  public static List<Metric> all() {
    return Arrays.stream(BuiltIn.values()).map(Catalogue::metric).toList();
  }

  private static Metric metric(BuiltIn builtIn) {
    MetricSpec spec = builtIn.spec();
    Kind kind = Kind.valueOf(spec.type().name());
    return new Metric(spec.name(), kind, Unit.valueOf(spec.unit().name()), builtIn.help());
  }
}

package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.engine.internal.event.OperationKind;
import dev.dovetail.profile.Failure;
import dev.dovetail.stats.Counter;
import dev.dovetail.stats.Distribution;
import dev.dovetail.stats.Labels;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Statistics;
import dev.dovetail.stats.Timer;
import dev.dovetail.stats.internal.Catalogue;
import dev.dovetail.stats.internal.Shares;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statistics of each kind of operation. */
final class OperationMeters {
  record OfKind(
      Distribution sent,
      Distribution received,
      Timer duration,
      Counter succeeded,
      Counter cancelled,
      Counter failed) {
    void ended(@Nullable Share share, long nanos, @Nullable Failure failure) {
      Shares.record(share, duration, nanos);
      boolean askedFor =
          failure != null
              && (failure.kind() == Failure.Kind.CANCELLED || failure.kind() == Failure.Kind.RESET);
      Shares.add(share, failure == null ? succeeded : askedFor ? cancelled : failed, 1);
    }
  }

  final Counter insertBlocked;
  final Distribution local;
  final Distribution partitionSize;
  final Distribution messagesSent;
  final Distribution messagesReceived;

  private final Map<OperationKind, OfKind> kinds = new EnumMap<>(OperationKind.class);
  private final Statistics statistics;

  OperationMeters(Statistics statistics) {
    this.statistics = statistics;
    insertBlocked = statistics.counter(Catalogue.INSERT_BLOCKED);
    local = statistics.distribution(Catalogue.SHUFFLE_PAYLOAD_LOCAL);
    partitionSize = statistics.distribution(Catalogue.SHUFFLE_PARTITION_SIZE);
    messagesSent = statistics.distribution(Catalogue.MESSAGE_PAYLOAD_SEND);
    messagesReceived = statistics.distribution(Catalogue.MESSAGE_PAYLOAD_RECV);

    for (OperationKind kind : OperationKind.values()) {
      kinds.put(kind, register(kind));
    }
  }

  OfKind of(OperationKind kind) {
    return kinds.computeIfAbsent(kind, this::register);
  }

  private OfKind register(OperationKind kind) {
    return switch (kind) {
      // A barrier has no payload, so it never records one.
      case SHUFFLE, BARRIER ->
          register(kind, Catalogue.SHUFFLE_PAYLOAD_SEND, Catalogue.SHUFFLE_PAYLOAD_RECV);
      case BROADCAST ->
          register(kind, Catalogue.BROADCAST_PAYLOAD_SEND, Catalogue.BROADCAST_PAYLOAD_RECV);
      case ALL_GATHER ->
          register(kind, Catalogue.ALLGATHER_PAYLOAD_SEND, Catalogue.ALLGATHER_PAYLOAD_RECV);
      case ALL_REDUCE ->
          register(kind, Catalogue.ALLREDUCE_PAYLOAD_SEND, Catalogue.ALLREDUCE_PAYLOAD_RECV);
      case SPARSE_ALL_TO_ALL ->
          register(kind, Catalogue.SPARSE_PAYLOAD_SEND, Catalogue.SPARSE_PAYLOAD_RECV);
    };
  }

  private OfKind register(OperationKind kind, Metric sent, Metric received) {
    Labels labels = Labels.of("kind", kind.label());
    return new OfKind(
        statistics.distribution(sent),
        statistics.distribution(received),
        statistics.timer(Catalogue.OPERATION_DURATION, labels),
        statistics.counter(Catalogue.OPERATIONS, labels.with("outcome", "succeeded")),
        statistics.counter(Catalogue.OPERATIONS, labels.with("outcome", "cancelled")),
        statistics.counter(Catalogue.OPERATIONS, labels.with("outcome", "failed")));
  }
}

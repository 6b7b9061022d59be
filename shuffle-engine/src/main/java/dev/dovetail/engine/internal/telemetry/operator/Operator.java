package dev.dovetail.engine.internal.telemetry.operator;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.buffer.internal.Account;
import dev.dovetail.profile.internal.trace.OperatorData;
import dev.dovetail.stats.Share;
import dev.dovetail.stats.Snapshot;
import org.jspecify.annotations.Nullable;

/** The sums of the calls of one name and kind under one parent. Its tree's lock guards it. */
final class Operator {
  final int position;
  final @Nullable Operator parent;
  final String kind;
  final String name;
  final Account account;
  @Nullable Operator firstChild;
  @Nullable Operator nextSibling;
  @Nullable Share share;
  long calls;
  long nanos;
  long rows;
  long bytes;
  private long waitingNanos;

  Operator(int position, @Nullable Operator parent, String kind, String name, Account account) {
    this.position = position;
    this.parent = parent;
    this.kind = kind;
    this.name = name;
    this.account = account;
  }

  @Nullable Operator child(String childKind, String childName) {
    Operator child = firstChild;
    while (child != null && !(child.name.equals(childName) && child.kind.equals(childKind))) {
      child = child.nextSibling;
    }
    return child;
  }

  void addWaiting(long waited) {
    for (Operator node = this; node != null; node = node.parent) {
      node.waitingNanos += waited;
    }
  }

  /** Takes how long its open calls have lasted. */
  OperatorData toData(long openNanos) {
    MemoryUsage memory = account.usage();
    return new OperatorData(
        parent == null ? -1 : parent.position,
        kind,
        name,
        calls,
        nanos + openNanos,
        rows,
        bytes,
        waitingNanos + account.waitedNanos(),
        memory.spilledBytes(),
        memory.peakBytes(),
        share == null ? Snapshot.empty() : share.snapshot());
  }
}

package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.replay.Culprit;
import dev.dovetail.profile.internal.replay.Prediction;
import dev.dovetail.profile.internal.replay.Reason;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.profile.internal.trace.RankTotals;
import dev.dovetail.profile.internal.trace.RunData;
import java.util.List;
import java.util.Optional;

/** Puts a replay's predictions into words, with the measurements behind each and what to try. */
public final class PredictionText {
  private final RunData run;
  private final String subject;

  /** Takes what the predicted times are of, such as "the run". */
  public PredictionText(RunData run, String subject) {
    this.run = run;
    this.subject = subject;
  }

  private static Cause kind(Reason reason) {
    return switch (reason) {
      case GC -> Cause.GC;
      case SPILL -> Cause.SPILL;
      case CONSUMER -> Cause.BACKPRESSURE;
      case SKEW -> Cause.SKEW;
      case SLOW_LINK -> Cause.SLOW_LINK;
      default -> Cause.STRAGGLER;
    };
  }

  /**
   * Returns one repair of a plan as a finding.
   *
   * @param untracedNanos what the run's reported time has beyond the replay's
   */
  public FindingData finding(List<Prediction> plan, int index, double untracedNanos) {
    Prediction repair = plan.get(index);
    Culprit culprit = repair.culprit();
    String effect =
        SavingText.effect(
            plan, index, subject, untracedNanos, other -> name(plan.get(other), repair));
    return new FindingData(
        kind(culprit.reason()),
        culprit.rank(),
        culprit.peer(),
        repair.delayNanos() / 1e9,
        "rank %s%s %s: %s"
            .formatted(
                culprit.rank(),
                slowSpan(repair)
                    .map(span -> ", in " + Wording.printable(span.name()) + ",")
                    .orElse(""),
                fault(repair),
                effect),
        evidence(repair)
            + slowSpan(repair)
                .filter(span -> span.rows() > 0)
                .map(
                    span ->
                        " That span had %s there; on a typical rank, %s."
                            .formatted(
                                Wording.count(span.rows(), "row"),
                                Wording.number(span.typicalRows())))
                .orElse(""));
  }

  public String advice(Prediction repair, FindingData finding) {
    return switch (repair.culprit().reason()) {
      case PAUSED ->
          "Find what stops this process: a signal, a debugger, swapping, or a host that suspends"
              + " its virtual machine.";
      case CPU_STARVED ->
          "Give this rank a core of its own: move other load off its host, or raise its CPU limit.";
      case OWN_CODE ->
          slowSpan(repair)
              .map(
                  span ->
                      "Profile "
                          + Wording.printable(span.name())
                          + " on this rank, and compare its input with the other ranks'.")
              .orElse("Profile this rank's own code and its input" + callSite(repair) + ".");
      case SKEW ->
          hotKey(repair)
              .map(
                  key ->
                      "More partitions do not split a key: spread or salt "
                          + Wording.printable(key.text())
                          + ", or aggregate before the shuffle.")
              .or(
                  () ->
                      hotPartition(repair)
                          .map(
                              hot ->
                                  "Partition %s is hot, which points to one key, and more partitions do not split a key: salt that key, or aggregate before the shuffle."
                                      .formatted(hot.number())))
              .orElse(
                  isSending(repair)
                      ? "Split the input more evenly over the ranks."
                      : "Spread the partitions more evenly: use more of them, or change the"
                          + " ownership.");
      case SPILL ->
          run.isQuery()
              ? "Raise the query's memory limit, or this rank's if it has none; or consume chunks as they arrive."
              : Advice.on(finding, run.ranks());
      default -> Advice.on(finding, run.ranks());
    };
  }

  /** Names one repair in the text of another. */
  private static String name(Prediction named, Prediction within) {
    int rank = named.culprit().rank();
    return rank == within.culprit().rank() ? "the other finding on this rank" : "rank " + rank;
  }

  private Optional<SlowSpan> slowSpan(Prediction repair) {
    Reason reason = repair.culprit().reason();
    return reason == Reason.OWN_CODE || reason == Reason.CONSUMER
        ? SlowSpan.explaining(run, repair.culprit().rank(), repair.delayNanos())
        : Optional.empty();
  }

  private String fault(Prediction repair) {
    Culprit culprit = repair.culprit();
    return switch (culprit.reason()) {
      case PAUSED -> "was paused from outside";
      case CPU_STARVED -> "was short of CPU";
      case GC -> "paused for garbage collection";
      case SPILL -> "waited for memory and spilled to disk";
      case CONSUMER -> "was slow to consume its data";
      case SKEW ->
          "had more than its share of the bytes"
              + hotKey(repair)
                  .map(key -> ", since " + key.words())
                  .or(() -> hotPartition(repair).map(hot -> ", in partition " + hot.number()))
                  .orElse("");
      case SLOW_LINK ->
          culprit.peer() < 0
              ? "had slow links to the other ranks"
              : "had a slow link to rank " + culprit.peer();
      default -> "was slow in its own code";
    };
  }

  private String evidence(Prediction repair) {
    int rank = repair.culprit().rank();
    String lost = Wording.nanos(repair.delayNanos());
    String where =
        repair.operation().isEmpty()
            ? "."
            : ", most of it around \"" + Wording.printable(repair.operation()) + "\".";
    return switch (repair.culprit().reason()) {
      case PAUSED ->
          "Its process stood still, and not for a collection. That added "
              + lost
              + " to its steps and transfers"
              + where;
      case CPU_STARVED ->
          "Its threads were ready to run but had no core. That added " + lost + where;
      case GC -> "Its JVM's pauses added " + lost + " to its steps and transfers" + where;
      case SPILL ->
          "Waiting for its memory and disk added "
              + lost
              + " to its own and its senders' time"
              + where;
      case CONSUMER ->
          "Its callbacks took longer than a typical rank's. That added "
              + lost
              + " to its own and its senders' time"
              + where;
      case SKEW ->
          bytes(repair, rank)
              + hotPartition(repair)
                  .map(
                      hot ->
                          " Partition %s holds %s of that call's bytes."
                              .formatted(hot.number(), Wording.percent(hot.share())))
                  .orElse("");
      case SLOW_LINK -> "Data took " + lost + " longer there than between other ranks" + where;
      default -> "Its steps took " + lost + " longer than a typical rank's same steps" + where;
    };
  }

  private String bytes(Prediction repair, int rank) {
    RankTotals totals = run.totals(repair.operation());
    boolean sending = totals.mostlySends(rank);
    return "It %s %s in \"%s\"; a typical other rank, %s."
        .formatted(
            sending ? "sent" : "received",
            Wording.bytes(totals.load(rank, sending)),
            Wording.printable(repair.operation()),
            Wording.bytes(totals.typicalLoad(rank, sending)));
  }

  private boolean isSending(Prediction repair) {
    return run.totals(repair.operation()).mostlySends(repair.culprit().rank());
  }

  private String callSite(Prediction repair) {
    return run.ranks().get(repair.culprit().rank()).profile().window().aggregates().stream()
        .filter(
            aggregate ->
                aggregate.name().equals(repair.operation()) && !aggregate.callSite().isEmpty())
        .findFirst()
        .map(aggregate -> ", on the way to " + Wording.printable(aggregate.callSite()))
        .orElse("");
  }

  private Optional<HotKey> hotKey(Prediction repair) {
    return HotKey.of(run).stream()
        .filter(
            key ->
                key.rank() == repair.culprit().rank() && key.operation().equals(repair.operation()))
        .findFirst();
  }

  private Optional<HotPartition> hotPartition(Prediction repair) {
    return isSending(repair)
        ? Optional.empty()
        : HotPartition.of(run, repair.culprit().rank(), repair.operation());
  }
}

package dev.dovetail.profile.internal.verdict;

import dev.dovetail.profile.internal.replay.Saving;
import dev.dovetail.profile.internal.text.Wording;
import java.util.List;
import java.util.function.IntFunction;

/** Says what a repair would save, in the same words for every kind of run. */
public final class SavingText {
  /** A repair is hidden if the ones before it make it save this many times as much. */
  private static final double HIDDEN_RATIO = 1.5;

  private SavingText() {}

  /**
   * Returns the effect of one repair of a plan.
   *
   * @param subject what the times are of, such as "the run"
   * @param untracedNanos what the reported time has beyond the replay's
   * @param names of the plan's other repairs, by index
   */
  public static String effect(
      List<? extends Saving> plan,
      int index,
      String subject,
      double untracedNanos,
      IntFunction<String> names) {
    Saving repair = plan.get(index);
    String after = Wording.nanos(repair.afterNanos() + untracedNanos);
    String before = Wording.nanos(repair.beforeNanos() + untracedNanos);
    double whole = plan.get(0).beforeNanos();
    if (index > 0) {
      return "mend that next and %s takes %s instead of %s".formatted(subject, after, before)
          + (isHidden(repair)
              ? "; alone it saves %s, because %s hides it"
                  .formatted(
                      Wording.nanos(repair.savesNanos() < whole / 200 ? 0 : repair.savesNanos()),
                      names.apply(0))
              : "");
    }
    if (plan.size() > 1 && repair.beforeNanos() - repair.afterNanos() < whole / 50) {
      return "it and %s hide each other, so mending it alone saves nothing"
          .formatted(names.apply(1));
    }
    return "mend that and %s takes %s instead of %s".formatted(subject, after, before)
        + (plan.size() > 1 && isHidden(plan.get(1)) ? "; it hides " + names.apply(1) : "");
  }

  private static boolean isHidden(Saving repair) {
    return repair.beforeNanos() - repair.afterNanos() > HIDDEN_RATIO * repair.savesNanos();
  }
}

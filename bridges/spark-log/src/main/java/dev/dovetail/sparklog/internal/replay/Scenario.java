package dev.dovetail.sparklog.internal.replay;

import java.util.BitSet;
import java.util.OptionalDouble;

/** A workload with changes. Make the changes, in any order, and then {@link #replay} it once. */
public final class Scenario {
  final QueryWork workload;

  /** By task: what is taken off its length, off its delay, and into how many it is split. */
  final double[] shortened;

  final double[] lessDelay;
  final int[] pieces;

  /** By stage. */
  final double[] lessGap;

  /** Executors that run at a typical speed. */
  final BitSet restored = new BitSet();

  /** By executor. */
  final int[] slots;

  double lessEndGap;
  boolean executorsReady;
  boolean alone;
  boolean noLosses;

  /** Stages that may use the executors which they avoided. */
  final BitSet anyExecutor = new BitSet();

  public Scenario(QueryWork workload) {
    this.workload = workload;
    shortened = new double[workload.tasks.size()];
    lessDelay = new double[shortened.length];
    pieces = new int[shortened.length];
    lessGap = new double[workload.stages.size()];
    slots = workload.slots.clone();
  }

  public void shorten(TaskWork task, double millis) {
    shortened[task.number] += millis;
  }

  public void shortenDelay(TaskWork task, double millis) {
    lessDelay[task.number] += millis;
  }

  /** Shares a task's work evenly among several, each of which has to be started. */
  public void split(TaskWork task, int count) {
    pieces[task.number] = Math.max(pieces[task.number], count);
  }

  public void shortenGap(StageWork before, double millis) {
    lessGap[before.number] += millis;
  }

  public void shortenEndGap(double millis) {
    lessEndGap += millis;
  }

  public void restoreSpeed(int executor) {
    restored.set(executor);
  }

  /**
   * Changes the number of executors by changing each one's slots, which keeps their mix of speeds.
   */
  public void setExecutorCount(int count) {
    double factor = (double) count / workload.executorCount();
    long before = 0;
    for (int i = 0; i < slots.length; i++) {
      long after = before + workload.slots[i];
      slots[i] = (int) (Math.round(factor * after) - Math.round(factor * before));
      before = after;
    }
  }

  /** Executors that came during the query are there from its start. */
  public void startExecutorsFirst() {
    executorsReady = true;
  }

  public void removeOtherQueries() {
    alone = true;
  }

  public void ignoreLocality(StageWork stage) {
    anyExecutor.set(stage.number);
  }

  /** Executors that were lost stay, and their replacements do not come. */
  public void keepLostExecutors() {
    noLosses = true;
  }

  /** Returns the query's length, or nothing if tasks are left with no executor to run them. */
  public OptionalDouble replay() {
    return new Scheduler(this).run();
  }
}

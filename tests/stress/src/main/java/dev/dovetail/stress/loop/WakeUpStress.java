package dev.dovetail.stress.loop;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.dovetail.engine.internal.loop.WakeSignal;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * Input is published while the loop is about to sleep in its selector. The first result says
 * whether the loop sleeps without having seen the input, the second whether it is woken.
 */
public final class WakeUpStress {
  private WakeUpStress() {}

  /** Publishes by a release store alone, as the command ring does. */
  private static boolean publish(AtomicInteger input, WakeSignal wakeSignal) {
    input.setRelease(1);
    return wakeSignal.signal();
  }

  private static boolean sleepsUnaware(AtomicInteger input, WakeSignal wakeSignal) {
    wakeSignal.clear();
    return input.getAcquire() == 0 && wakeSignal.maySleep();
  }

  @JCStressTest
  @Outcome(id = "true, false", expect = FORBIDDEN, desc = "The wake-up was lost.")
  @Outcome(expect = ACCEPTABLE, desc = "The loop stays awake, or is woken.")
  @State
  public static class FirstRing {
    private final WakeSignal wakeSignal = new WakeSignal();
    private final AtomicInteger input = new AtomicInteger();

    @Actor
    public void loop(ZZ_Result result) {
      result.r1 = sleepsUnaware(input, wakeSignal);
    }

    @Actor
    public void user(ZZ_Result result) {
      result.r2 = publish(input, wakeSignal);
    }
  }

  /** Answering an earlier ring must not swallow this one. */
  @JCStressTest
  @Outcome(id = "true, false", expect = FORBIDDEN, desc = "The wake-up was lost.")
  @Outcome(expect = ACCEPTABLE, desc = "The loop stays awake, or is woken.")
  @State
  public static class RingAgainstAnswer {
    private final WakeSignal wakeSignal = new WakeSignal();
    private final AtomicInteger input = new AtomicInteger();

    public RingAgainstAnswer() {
      wakeSignal.signal();
    }

    @Actor
    public void loop(ZZ_Result result) {
      result.r1 = sleepsUnaware(input, wakeSignal);
    }

    @Actor
    public void user(ZZ_Result result) {
      result.r2 = publish(input, wakeSignal);
    }
  }
}

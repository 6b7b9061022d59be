package dev.dovetail.stats.internal;

import jdk.jfr.FlightRecorder;

/** Says whether JDK Flight Recorder's events are worth creating. */
public final class FlightRecording {
  private static final boolean PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private FlightRecording() {}

  /** Until this is true no event's class may be touched, since that would start the recorder. */
  public static boolean hasStarted() {
    return PRESENT && FlightRecorder.isInitialized();
  }
}

package dev.dovetail.buffer.internal;

import dev.dovetail.stats.internal.EnumLabels;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

@Name("dev.dovetail.Spill")
@Label("Spill")
@Description("A chunk was written to disk")
@Category("Dovetail")
@StackTrace(false)
final class SpillEvent extends Event {
  @Label("Size")
  @DataAmount
  long bytes;

  @Label("Trigger")
  String trigger = "";

  static SpillEvent started() {
    SpillEvent event = new SpillEvent();
    event.begin();
    return event;
  }

  void commit(long written, Trigger why) {
    bytes = written;
    trigger = EnumLabels.of(why);
    commit();
  }
}

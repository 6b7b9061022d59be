package dev.dovetail.profile.internal.format;

import dev.dovetail.profile.internal.trace.CallRow;
import dev.dovetail.profile.internal.trace.CallTrace;
import dev.dovetail.profile.internal.trace.PauseRow;
import dev.dovetail.profile.internal.trace.Rows;
import dev.dovetail.profile.internal.trace.StepRow;
import dev.dovetail.profile.internal.trace.StretchRow;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The saved form of a {@link CallTrace}. Each value is stored as its change from the row before.
 */
final class TraceCodec {
  private TraceCodec() {}

  static void write(VarintWriter out, CallTrace trace) {
    write(out, trace.stretches());
    write(out, trace.steps());
    write(out, trace.calls());
    out.list(trace.names(), out::text);
    write(out, trace.inputs());
    write(out, trace.pauses());
    out.number(trace.threshold())
        .flag(trace.overflowed())
        .number(trace.host())
        .number(trace.process())
        .number(trace.cores());
  }

  static CallTrace read(VarintReader in, int ranks) {
    CallTrace trace =
        new CallTrace(
            read(in, new Rows(StretchRow.WIDTH)),
            read(in, new Rows(StepRow.WIDTH)),
            read(in, new Rows(CallRow.WIDTH)),
            in.list(in::text),
            read(in, new Rows(1)),
            read(in, new Rows(PauseRow.WIDTH)),
            in.number(),
            in.flag(),
            in.number(),
            in.number(),
            in.between(1, Integer.MAX_VALUE));
    Rows calls = trace.calls();
    check(trace.steps(), StepRow.POINT, 0, StepRow.END);
    check(trace.steps(), StepRow.BLOCKED_BY, 0, ranks - 1);
    for (int peer : List.of(CallRow.LAST_PEER, CallRow.SLOW_PEER, CallRow.SLOW_RECEIVER)) {
      check(calls, peer, -1, ranks - 1);
    }
    check(calls, CallRow.INPUTS, -1, ranks);
    check(trace.inputs(), 0, -ranks, ranks - 1);
    check(trace.pauses(), PauseRow.KIND, 0, PauseRow.THROTTLED);
    checkEnds(trace.stretches(), StretchRow.STEPS_END, trace.steps().size());
    checkEnds(trace.stretches(), StretchRow.CALLS_END, calls.size());
    long inputs =
        IntStream.range(0, calls.size())
            .mapToLong(row -> Math.max(0, calls.get(row, CallRow.INPUTS)))
            .sum();
    require(inputs == trace.inputs().size() && trace.names().size() == calls.size());
    return trace;
  }

  private static void write(VarintWriter out, Rows rows) {
    out.number(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < rows.width(); column++) {
        out.number(rows.get(row, column) - (row == 0 ? 0 : rows.get(row - 1, column)));
      }
    }
  }

  private static Rows read(VarintReader in, Rows rows) {
    int count = in.between(0, Integer.MAX_VALUE);
    rows.reserve(
        in.available((int) Math.min(Integer.MAX_VALUE, (long) count * rows.width()))
            / rows.width());
    for (int left = count; left > 0; left--) {
      int row = rows.add();
      for (int column = 0; column < rows.width(); column++) {
        rows.set(row, column, in.number() + (row == 0 ? 0 : rows.get(row - 1, column)));
      }
    }
    return rows;
  }

  private static void check(Rows rows, int column, long least, long most) {
    for (int row = 0; row < rows.size(); row++) {
      require(rows.get(row, column) >= least && rows.get(row, column) <= most);
    }
  }

  private static void checkEnds(Rows stretches, int column, int size) {
    long end = 0;
    for (int row = 0; row < stretches.size(); row++) {
      require(stretches.get(row, column) >= end);
      end = stretches.get(row, column);
    }
    require(end == size);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw VarintReader.corrupt("its trace of calls contradicts itself");
    }
  }
}

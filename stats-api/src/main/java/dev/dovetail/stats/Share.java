package dev.dovetail.stats;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a rank's statistics that one piece of work recorded, such as a query. A value that is
 * recorded through it lands in its statistic's window and lifetime once, and is kept here too. It
 * adds no series, and no clear empties it. Any thread may call it; a lock serializes its calls.
 */
public final class Share {
  private static final int FIRST_CAPACITY = 8;
  private static final int MAX_CAPACITY = 256;

  // Values wait here, because most shares end before they would fill a histogram.
  private @Nullable Recorder[] recorders = new Recorder[FIRST_CAPACITY];
  private long[] values = new long[FIRST_CAPACITY];
  private int size;
  private @Nullable Map<Recorder, Summary> summarized;

  /** Creates one that holds nothing. */
  public Share() {}

  public void record(Distribution distribution, long value) {
    append(distribution, value);
  }

  public void record(Timer timer, long nanos) {
    append(timer, nanos);
  }

  public void add(Counter counter, long amount) {
    append(counter, amount);
  }

  /** Returns what was recorded through it. Other statistics are absent. */
  public synchronized Snapshot snapshot() {
    Snapshot.Builder builder = Snapshot.builder();
    summarize()
        .forEach(
            (recorder, summary) ->
                builder.add(recorder.family.metric, Map.of(recorder.labels, summary)));
    return builder.build();
  }

  private void append(Handle handle, long value) {
    handle.append(value);
    if (handle.recorder.isEnabled()) {
      keep(handle.recorder, Math.max(0, value));
    }
  }

  private synchronized void keep(Recorder recorder, long value) {
    if (size == MAX_CAPACITY) {
      summarize();
    } else if (size == values.length) {
      recorders = Arrays.copyOf(recorders, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    recorders[size] = recorder;
    values[size++] = value;
  }

  private Map<Recorder, Summary> summarize() {
    Map<Recorder, Summary> summaries = summarized == null ? new HashMap<>() : summarized;
    Accumulator plain = new Accumulator(false);
    Accumulator withHistogram = new Accumulator(true);
    for (int first = 0; first < size; first++) {
      Recorder recorder = recorders[first];
      if (recorder != null) {
        Accumulator accumulator = recorder.histogram ? withHistogram : plain;
        for (int i = first; i < size; i++) {
          if (recorders[i] == recorder) {
            accumulator.add(values[i]);
            recorders[i] = null;
          }
        }
        summaries.merge(recorder, accumulator.take(), Summary::merge);
      }
    }
    size = 0;
    summarized = summaries;
    return summaries;
  }
}

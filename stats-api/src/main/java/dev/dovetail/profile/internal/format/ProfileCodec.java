package dev.dovetail.profile.internal.format;

import dev.dovetail.profile.internal.trace.Activity;
import dev.dovetail.profile.internal.trace.Activity.Track;
import dev.dovetail.profile.internal.trace.CallTotals;
import dev.dovetail.profile.internal.trace.KeyRows;
import dev.dovetail.profile.internal.trace.OperationAggregate;
import dev.dovetail.profile.internal.trace.ProfileData;
import dev.dovetail.profile.internal.trace.WindowData;
import java.util.EnumSet;
import java.util.List;

/** The part of a rank's saved report that holds its {@link ProfileData}. */
final class ProfileCodec {
  /** The labels of the kinds of operation; an index is the saved code. */
  private static final List<String> KINDS =
      List.of("shuffle", "barrier", "broadcast", "allgather", "allreduce", "sparse");

  /** Added to the code of an operation whose keys follow its other fields; only in version 2. */
  private static final int WITH_KEYS = 64;

  private ProfileCodec() {}

  static void write(VarintWriter out, ProfileData profile, int version) {
    out.flag(profile.enabled()).numbers(profile.sentBytes());
    writeWindow(out, profile.window());
    out.list(profile.earlier(), window -> writeWindow(out, window));
    Activity activity = profile.activity();
    out.flag(activity != null);
    if (activity != null) {
      writeActivity(out, activity, tracks(version));
    }
    out.numbers(profile.clockOffsets()).numbers(profile.clockErrors());
  }

  static ProfileData read(VarintReader in, int ranks, int version) {
    return new ProfileData(
        in.flag(),
        in.numbers(ranks),
        readWindow(in, ranks),
        in.list(() -> readWindow(in, ranks)),
        in.flag() ? readActivity(in, tracks(version)) : null,
        in.numbers(ranks),
        in.numbers(ranks));
  }

  private static void writeWindow(VarintWriter out, WindowData window) {
    out.number(window.number()).number(window.spanNanos());
    out.list(window.aggregates(), aggregate -> writeAggregate(out, aggregate));
  }

  private static WindowData readWindow(VarintReader in, int ranks) {
    return new WindowData(in.number(), in.number(), in.list(() -> readAggregate(in, ranks)));
  }

  private static void writeAggregate(VarintWriter out, OperationAggregate aggregate) {
    int code = KINDS.indexOf(aggregate.kind());
    if (code < 0) {
      throw new IllegalArgumentException("unknown operation kind " + aggregate.kind());
    }
    KeyRows keys = aggregate.keys();
    out.text(aggregate.name())
        .number(code + (keys.rows() > 0 ? WITH_KEYS : 0))
        .text(aggregate.callSite());
    out.numbers(aggregate.totals().toArray()).numbers(aggregate.sizes());
    out.numbers(aggregate.largestIds()).numbers(aggregate.largestBytes());
    out.number(aggregate.longestNanos());
    if (keys.rows() > 0) {
      out.number(keys.rows())
          .list(keys.keys(), key -> out.text(key.text()).number(key.owner()).number(key.rows()));
    }
  }

  private static OperationAggregate readAggregate(VarintReader in, int ranks) {
    String name = in.text();
    int code = in.between(0, 2 * WITH_KEYS - 1);
    if (code % WITH_KEYS >= KINDS.size()) {
      throw VarintReader.corrupt("it has an unknown kind of operation");
    }
    OperationAggregate aggregate =
        new OperationAggregate(
            name,
            KINDS.get(code % WITH_KEYS),
            in.text(),
            new CallTotals(in.numbers(CallTotals.length(ranks))),
            in.numbers(OperationAggregate.SIZE_BUCKETS),
            in.numbers(OperationAggregate.LARGEST),
            in.numbers(OperationAggregate.LARGEST),
            in.number());
    if (code >= WITH_KEYS) {
      aggregate.addKeys(
          new KeyRows(
              in.number(),
              in.list(() -> new KeyRows.Key(in.text(), in.between(-1, ranks - 1), in.number()))));
    }
    return aggregate;
  }

  private static List<Track> tracks(int version) {
    return List.copyOf(EnumSet.range(Track.INSERTING, version == 1 ? Track.MEMORY : Track.PAUSED));
  }

  private static void writeActivity(VarintWriter out, Activity activity, List<Track> tracks) {
    out.number(activity.origin()).number(Long.numberOfTrailingZeros(activity.sliceNanos()));
    for (int slice = 0; slice < Activity.SLICES; slice++) {
      for (Track track : tracks) {
        out.number(activity.get(track, slice));
      }
    }
  }

  private static Activity readActivity(VarintReader in, List<Track> tracks) {
    long origin = in.number();
    int shift = in.between(Activity.FIRST_SHIFT, Activity.LAST_SHIFT);
    long[] values = new long[Activity.SLICES * Activity.TRACKS];
    for (int slice = 0; slice < Activity.SLICES; slice++) {
      for (int track = 0; track < tracks.size(); track++) {
        values[slice * Activity.TRACKS + track] = in.number();
      }
    }
    return new Activity(origin, shift, values);
  }
}

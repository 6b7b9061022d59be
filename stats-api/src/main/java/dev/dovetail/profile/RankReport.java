package dev.dovetail.profile;

import dev.dovetail.buffer.MemoryUsage;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.profile.internal.format.DumpFiles;
import dev.dovetail.profile.internal.format.RankCodec;
import dev.dovetail.profile.internal.trace.RankData;
import dev.dovetail.profile.internal.trace.RunData;
import dev.dovetail.stats.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * All that one rank knew at one moment: statistics, memory, profile and flight records. {@link
 * RunReport} puts several together. Immutable, so any thread may use it; it holds no buffer.
 */
public final class RankReport {
  private final RankData data;

  RankReport(RankData data) {
    this.data = data;
  }

  RankData data() {
    return data;
  }

  public int rank() {
    return data.rank();
  }

  /** Returns how many ranks the job has. */
  public int ranks() {
    return data.ranks();
  }

  public int resets() {
    return data.resets();
  }

  /** Returns how many distinct {@code Statistics} objects the rank's components held. */
  public int statisticsInstances() {
    return data.statisticsInstances();
  }

  public MemoryUsage memory() {
    return data.memory();
  }

  /** Returns the statistics since the last clear or reset. */
  public Snapshot window() {
    return data.window();
  }

  public Snapshot lifetime() {
    return data.lifetime();
  }

  public Optional<Failure> failure() {
    return Optional.ofNullable(data.failure()).map(Failure::from);
  }

  /** Returns the time from the window's first operation to its last, unless it was replaced. */
  public double seconds() {
    return data.seconds();
  }

  /** Returns the rows that the program said it read; zero if it said nothing. */
  public long rowsIn() {
    return data.rowsIn();
  }

  /** Returns the rows that the program said it wrote; zero if it said nothing. */
  public long rowsOut() {
    return data.rowsOut();
  }

  /** Returns the operators, if this is the report of one query. */
  public Optional<QueryProfile> query() {
    return data.query() == null
        ? Optional.empty()
        : Optional.of(new QueryProfile(new RunData(List.of(data))));
  }

  /** Returns the running operations and the 256 that ended last, oldest first. */
  public List<FlightRecord> flightRecords() {
    return data.flights().stream().map(FlightRecord::from).toList();
  }

  /** Returns a copy with the program's own measure of how long the window's work took. */
  public RankReport withSeconds(double seconds) {
    if (!Double.isFinite(seconds) || seconds < 0) {
      throw new IllegalArgumentException("seconds must be finite and not negative: " + seconds);
    }
    return new RankReport(data.with(copy -> copy.seconds = seconds));
  }

  /** Returns a copy with the rows that this rank read and wrote. */
  public RankReport withRows(long in, long out) {
    if (in < 0 || out < 0) {
      throw new IllegalArgumentException("row counts cannot be negative: " + in + ", " + out);
    }
    return new RankReport(
        data.with(
            copy -> {
              copy.rowsIn = in;
              copy.rowsOut = out;
            }));
  }

  /** Returns the versioned, checksummed binary form. */
  public byte[] toBytes() {
    return RankCodec.encode(data);
  }

  /**
   * Reads the binary form.
   *
   * @throws IllegalArgumentException if it is truncated, corrupt or of another version
   */
  public static RankReport fromBytes(byte[] bytes) {
    return new RankReport(RankCodec.decode(bytes));
  }

  /** Saves the binary form, whole or not at all. */
  public void write(Path file) throws IOException {
    AtomicFile.write(file, toBytes());
  }

  /** Reads a saved report; the exception names the file and what is wrong with it. */
  public static RankReport read(Path file) throws IOException {
    return new RankReport(DumpFiles.readFile(file));
  }
}

package dev.dovetail.sparklog.internal.file;

import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.sparklog.internal.events.Event;
import dev.dovetail.sparklog.internal.events.Tracker;
import dev.dovetail.sparklog.internal.model.Application;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import dev.dovetail.sparklog.internal.verdict.Verdict;
import dev.dovetail.sparklog.internal.verdict.Verdicts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipException;

/** Reads a Spark event log in one pass, and judges each query as it ends. */
public final class EventLog {
  private static final int MAX_LISTED_LINES = 10;

  private final Verdicts verdicts = new Verdicts(Integer.MAX_VALUE);
  private final Tracker tracker =
      new Tracker(query -> verdicts.add(query, Verdict.of(query)), Integer.MAX_VALUE);
  private final List<String> notes = new ArrayList<>();
  private long events;
  private long linesLeftOut;

  private EventLog() {}

  /**
   * Reads a file, a rolling log's folder, or a zip file of either, as the history server gives it.
   *
   * @return nothing if it is no event log
   * @throws IllegalArgumentException if it is several, or no line of it can be read
   */
  public static Optional<SparkReport> read(Path path) throws IOException {
    if (isZip(path)) {
      try (FileSystem zip = FileSystems.newFileSystem(path)) {
        return read(zip.getPath("/"));
      } catch (ZipException e) {
        throw new IllegalArgumentException("it is a cut or damaged zip file: " + e.getMessage(), e);
      }
    }
    LogFiles log = LogFiles.find(path);
    return log.files().isEmpty() ? Optional.empty() : Optional.of(new EventLog().readAll(log));
  }

  private static boolean isZip(Path path) {
    return LogFiles.name(path).endsWith(".zip") && Files.isRegularFile(path);
  }

  private SparkReport readAll(LogFiles log) throws IOException {
    notes.addAll(log.notes());
    long expected = 0;
    for (Path file : log.files()) {
      if (LogFiles.index(file) > expected) {
        tracker.lostEvent("a file of the log is missing");
      }
      expected = LogFiles.index(file) + 1;
      readFile(file, log.files().size() == 1 ? "" : " of " + LogFiles.name(file));
    }
    if (events == 0) {
      throw new IllegalArgumentException(
          "no line of it is a whole event; a Spark event log has one on each line");
    }
    Application application = tracker.application();
    if (tracker.applicationStarts() == 0) {
      notes.add("The log lacks the application's start, and what else came before its first line.");
    }
    if (!application.finished()) {
      notes.add(
          "The log does not reach the application's end: it still runs, it was killed, or the log is cut.");
    }
    return verdicts.report(application, tracker.unfinished(), notes, linesLeftOut);
  }

  private void readFile(Path file, String where) throws IOException {
    List<String> listed = new ArrayList<>();
    long before = linesLeftOut;
    try (InputStream raw = Files.newInputStream(file);
        InputStream in = LogCodecs.decode(raw)) {
      Lines lines = new Lines(in);
      while (lines.next()) {
        if (!readLine(lines)) {
          tracker.lostEvent("a line of the log is damaged");
          if (++linesLeftOut - before <= MAX_LISTED_LINES) {
            listed.add(Long.toString(lines.number()));
          }
        }
        if (tracker.applicationStarts() > 1) {
          throw new IllegalArgumentException(
              "a second application starts in line "
                  + lines.number()
                  + where
                  + "; give each a log of its own");
        }
      }
      if (lines.failed()) {
        tracker.lostEvent("a part of the log cannot be read");
        notes.add(
            "What follows line %s%s cannot be read or decompressed, and is left out."
                .formatted(lines.number(), where));
      }
    }
    long count = linesLeftOut - before;
    if (count > 0) {
      notes.add(
          "Left out as cut or damaged: %s %s%s%s."
              .formatted(
                  count == 1 ? "line" : "lines",
                  String.join(", ", listed),
                  count > listed.size()
                      ? " and " + Wording.number(count - listed.size()) + " more"
                      : "",
                  where));
    }
  }

  /** Returns false if the line is damaged. */
  private boolean readLine(Lines line) {
    try {
      Event event = Event.parse(line);
      if (event != null) {
        tracker.accept(event);
        events++;
      }
      return true;
    } catch (IOException | Event.MissingFieldException e) {
      return false;
    }
  }
}

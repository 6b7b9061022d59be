package dev.dovetail.engine.internal.telemetry;

import dev.dovetail.profile.RankReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Saves a rank's report: the flight recorder on failure, and the profile at close or JVM exit. */
public final class ReportFiles {
  /** An engine keeps the dumps of its first failures and of its latest, so many in all. */
  private static final int MAX_FAILURE_DUMPS = 16;

  private final String baseName;
  private final Supplier<RankReport> report;
  private final Runnable onExit;
  private @Nullable Path profileFolder;
  private @Nullable Thread exitHook;
  private int failures;
  private volatile @Nullable Path dumpFolder;

  public ReportFiles(int rank, Supplier<RankReport> report, Runnable onExit) {
    this.onExit = onExit;
    this.baseName =
        "rank-" + rank + "-" + System.currentTimeMillis() + "-" + System.nanoTime() % 1_000_000;
    this.report = report;
  }

  /** Sets the folder that failures' dumps go to, if any. */
  public void dumpTo(@Nullable Path folder) {
    dumpFolder = folder;
  }

  /** Sets the folder that the profile goes to, if any. */
  public synchronized void profileTo(@Nullable Path folder) {
    profileFolder = folder;
    if (folder != null && exitHook == null) {
      exitHook =
          new Thread(
              () -> {
                onExit.run();
                saveProfile();
              },
              "dovetail-profile-dump");
      ExitHooks.add(exitHook);
    }
  }

  /** Takes the report now, since a reset may clear the window before the helper saves it. */
  void dumpFailure(Executor helper) {
    Path folder = dumpFolder;
    if (folder != null) {
      RankReport atFailure = report.get();
      helper.execute(() -> saveFailure(folder, atFailure));
    }
  }

  private synchronized void saveFailure(Path folder, RankReport atFailure) {
    failures = Math.min(failures + 1, MAX_FAILURE_DUMPS);
    save(folder, baseName + "-failure-" + failures, atFailure);
  }

  /** A report that cannot be saved must not fail the job, or hide why the job failed. */
  private static void save(Path folder, String name, RankReport saved) {
    try {
      saved.write(folder.resolve(name + ".dvt"));
    } catch (IOException e) {
      System.getLogger("dev.dovetail.engine.Engine")
          .log(System.Logger.Level.WARNING, "cannot save the report in " + folder + ": " + e);
    }
  }

  public synchronized void close() {
    saveProfile();
    profileFolder = null;
    if (exitHook != null) {
      ExitHooks.remove(exitHook);
    }
  }

  private synchronized void saveProfile() {
    if (profileFolder != null) {
      save(profileFolder, baseName, report.get());
    }
  }
}

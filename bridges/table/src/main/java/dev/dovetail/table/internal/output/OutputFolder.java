package dev.dovetail.table.internal.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.dovetail.table.internal.row.TableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Ranks write to a hidden folder beside the output, which one rename then publishes. An output that
 * cannot be renamed is left to {@link InPlaceOutput}. The object holds no state, so every process
 * of a run makes its own; runs are told apart by their id.
 */
public final class OutputFolder {
  private final Path given;
  private final Path target;
  private final boolean overwrite;

  public OutputFolder(Path folder, boolean overwrite) throws IOException {
    this.given = folder;
    this.target = Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath().normalize();
    this.overwrite = overwrite;
  }

  /** Refuses an output that cannot be written, or whose replacement would destroy too much. */
  public void check(List<Path> inputs) throws IOException {
    if (Files.exists(target, NOFOLLOW_LINKS)) {
      requireReplaceable(cannotBeRenamed());
      for (Path input : inputs) {
        if (input.toRealPath().startsWith(target)) {
          throw refusal("holds the input " + input + ", which --overwrite would delete");
        }
      }
    }
    Path ancestor = cannotBeRenamed() ? target : target.getParent();
    while (ancestor != null && !Files.exists(ancestor)) {
      ancestor = ancestor.getParent();
    }
    if (ancestor == null || !Files.isDirectory(ancestor) || !Files.isWritable(ancestor)) {
      throw refusal("cannot be made: " + ancestor + " is not a folder that you may write to");
    }
  }

  /** Returns the folder that {@link #begin} made, perhaps on a host with other mount points. */
  public Path staging(String runId) {
    Path inside = new InPlaceOutput(target, runId).staging();
    return Files.isDirectory(inside) ? inside : beside(runId);
  }

  /** Makes the staging folder, and the output's parents. */
  public void begin(String runId) {
    try {
      Files.createDirectories(
          cannotBeRenamed() ? new InPlaceOutput(target, runId).staging() : beside(runId));
    } catch (IOException e) {
      throw new TableException(
          "the output folder " + given + " cannot be made: " + e.getMessage(), e);
    }
  }

  /** Publishes the staging folder. An earlier output stays if that fails. */
  public void commit(String runId) throws IOException {
    var inPlace = new InPlaceOutput(target, runId);
    if (Files.isDirectory(inPlace.staging())) {
      requireReplaceable(true);
      inPlace.commit();
      return;
    }
    if (!Files.exists(target, NOFOLLOW_LINKS)) {
      Files.move(beside(runId), target, ATOMIC_MOVE);
      return;
    }
    requireReplaceable(false);
    Files.move(target, replaced(runId), ATOMIC_MOVE);
    try {
      Files.move(beside(runId), target, ATOMIC_MOVE);
    } finally {
      cleanUp(runId);
    }
  }

  /** Removes what a run has not published. It may run often, also in two processes at once. */
  public void cleanUp(String runId) throws IOException {
    if (Files.exists(replaced(runId)) && !Files.exists(target, NOFOLLOW_LINKS)) {
      Files.move(replaced(runId), target, ATOMIC_MOVE);
    }
    FlatFolders.delete(replaced(runId));
    FlatFolders.delete(beside(runId));
    new InPlaceOutput(target, runId).cleanUp();
  }

  /** Returns whether the output is a folder that cannot be renamed. */
  private boolean cannotBeRenamed() throws IOException {
    Path parent = target.getParent();
    return Files.isDirectory(target)
        && (parent == null || !Files.isWritable(parent) || MountPoints.contains(target));
  }

  private Path beside(String runId) {
    return target.resolveSibling(".dovetail-" + runId + ".partial");
  }

  private Path replaced(String runId) {
    return target.resolveSibling(".dovetail-" + runId + ".replaced");
  }

  private void requireReplaceable(boolean inPlace) throws IOException {
    if (!Files.isDirectory(target)) {
      throw refusal("exists and is not a folder");
    }
    List<Path> entries = inPlace ? InPlaceOutput.contents(target) : FlatFolders.entries(target);
    if (inPlace && entries.isEmpty()) {
      return;
    }
    if (!overwrite) {
      throw refusal("exists already; pass --overwrite to replace it");
    }
    if (Path.of("").toRealPath().startsWith(target)) {
      throw refusal("holds the working folder, which --overwrite will not delete");
    }
    for (Path entry : entries) {
      if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
        throw refusal(
            "holds the folder "
                + entry.getFileName()
                + ", so it is no earlier output and --overwrite will not delete it");
      }
    }
  }

  private TableException refusal(String problem) {
    return new TableException("the output folder " + given + " " + problem);
  }
}

package dev.dovetail.cli.internal.shuffle;

import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.arrow.internal.file.ArrowInputException;
import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.engine.Engine;
import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.transfer.TableShuffle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrow input. It has a class of its own so that other input never loads Arrow. */
final class ArrowShuffle implements Input.Shuffle {
  private static final long STEPS = 1000;

  private final ArrowFiles files;

  private ArrowShuffle(ArrowFiles files) {
    this.files = files;
  }

  static List<String> columns(Path file) throws IOException {
    try {
      return ArrowFiles.columns(file);
    } catch (ArrowInputException e) {
      throw new BadInput(String.valueOf(e.getMessage()), e);
    }
  }

  static Input.Shuffle inspect(List<Path> files, KeyColumns keys) throws IOException {
    try {
      return new ArrowShuffle(ArrowFiles.inspect(files, keys.names()));
    } catch (ArrowInputException e) {
      throw new BadInput(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public TableShuffle.Result run(
      Engine engine, int partitions, @Nullable Path folder, TableShuffle.Progress progress)
      throws IOException, InterruptedException {
    try {
      ArrowFiles.Rows rows =
          files.shuffle(
              engine, partitions, folder, done -> progress.update((long) (done * STEPS), STEPS));
      return new TableShuffle.Result(rows.in(), rows.out(), List.of());
    } catch (ArrowInputException e) {
      throw new BadInput(String.valueOf(e.getMessage()), e);
    }
  }
}

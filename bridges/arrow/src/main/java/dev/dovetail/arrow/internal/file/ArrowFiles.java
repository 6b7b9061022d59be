package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.JvmFlag;
import dev.dovetail.arrow.internal.exchange.KeyPositions;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.internal.keys.HashOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Arrow IPC files and streams with the same columns, ready to be shuffled. Immutable. */
public final class ArrowFiles {
  /** The rows that one rank read, and those that it received. */
  public record Rows(long in, long out) {}

  private final List<IpcInput> inputs;
  private final List<Integer> keys;

  private ArrowFiles(List<IpcInput> inputs, List<Integer> keys) {
    this.inputs = List.copyOf(inputs);
    this.keys = keys;
  }

  /**
   * Reads the files' metadata.
   *
   * @throws ArrowInputException if one is damaged, their columns differ or a key is unknown
   */
  public static ArrowFiles inspect(List<Path> files, List<String> keys) throws IOException {
    JvmFlag.require();
    if (files.isEmpty()) {
      throw new ArrowInputException("there is no Arrow file to read", null);
    }
    List<IpcInput> inputs = new ArrayList<>();
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        throw ArrowInputException.of(file, "is not a file that every rank can read");
      }
      IpcInput input = IpcScanner.scan(file);
      inputs.add(input);
      Optional<String> difference = SchemaDifference.between(inputs.get(0).shape(), input.shape());
      if (difference.isPresent()) {
        throw ArrowInputException.of(
            file, "differs from " + files.get(0) + ": " + difference.get());
      }
    }
    try {
      return new ArrowFiles(inputs, KeyPositions.typed(inputs.get(0).schema(), keys));
    } catch (IllegalArgumentException e) {
      throw ArrowInputException.refused(files.get(0), e);
    }
  }

  /**
   * Returns the names of one file's columns.
   *
   * @throws ArrowInputException if it is damaged
   */
  public static List<String> columns(Path file) throws IOException {
    JvmFlag.require();
    return IpcScanner.scan(file).shape().children().stream().map(FieldShape::path).toList();
  }

  /** Returns the rows of all files. */
  public long rows() {
    return inputs.stream()
        .flatMap(input -> input.blocks().stream())
        .filter(IpcBlock::isBatch)
        .mapToLong(IpcBlock::rows)
        .sum();
  }

  /**
   * Does one rank's part: sends its share of the batches, and writes a file for each partition that
   * it owns. Every rank must call this with the same files.
   *
   * @param folder an existing folder, or null to only count the rows that arrive
   * @param progress told how much of this rank's part is done, from 0 to 1
   * @throws ArrowInputException if a batch is damaged or beyond a limit
   */
  public Rows shuffle(
      Engine engine, HashOptions options, @Nullable Path folder, DoubleConsumer progress)
      throws IOException, InterruptedException {
    return new FileShuffle(engine, inputs, keys, options, progress).run(folder);
  }
}

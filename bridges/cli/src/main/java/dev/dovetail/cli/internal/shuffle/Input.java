package dev.dovetail.cli.internal.shuffle;

import dev.dovetail.arrow.internal.file.ArrowFiles;
import dev.dovetail.cli.internal.input.TextFile;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.internal.keys.HashOptions;
import dev.dovetail.table.internal.input.InputFiles;
import dev.dovetail.table.internal.input.InputFormat;
import dev.dovetail.table.internal.row.FolderColumns;
import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.Table;
import dev.dovetail.table.internal.text.DelimitedTable;
import dev.dovetail.table.internal.tpch.TpchRows;
import dev.dovetail.table.internal.transfer.TableShuffle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The command's input, inspected and ready to shuffle.
 *
 * @param fingerprint changes when the files do, so that ranks notice if they see different ones
 * @param notes what the user should know about how it is read
 */
record Input(List<Path> files, String fingerprint, List<String> notes, Shuffle shuffle) {
  /** One rank's pass. */
  @FunctionalInterface
  interface Shuffle {
    TableShuffle.Result run(
        Engine engine, HashOptions options, @Nullable Path folder, DoubleConsumer progress)
        throws IOException, InterruptedException;
  }

  static Input open(List<String> arguments, KeyColumns keys, TextFlags flags)
      throws IOException, InterruptedException {
    if (arguments.size() == 1 && arguments.get(0).startsWith(TpchRows.PREFIX)) {
      flags.requireNone("generated");
      Table table = TpchRows.parse(arguments.get(0), keys);
      return new Input(List.of(), "", table.notes(), shuffle(table));
    }
    InputFiles found = InputFiles.resolve(arguments, TextFile::lines);
    FolderColumns folders = FolderColumns.of(found.files());
    var notes = new ArrayList<String>();
    Shuffle shuffle;
    if (found.format() == InputFormat.ARROW) {
      flags.requireNone("Arrow IPC");
      if (!folders.isEmpty()) {
        Path first = found.files().get(0);
        List<String> columns = ArrowFiles.columns(first);
        keys.under(folders).refuseFolderColumns(columns, first.toString());
        folders.note(columns).ifPresent(notes::add);
      }
      shuffle = shuffle(ArrowFiles.inspect(found.files(), keys.names()));
    } else {
      Table table = DelimitedTable.open(found.files(), keys.under(folders), flags.options());
      folders.note(table.columns()).ifPresent(notes::add);
      notes.addAll(table.notes());
      shuffle = shuffle(table);
    }
    found.note().ifPresent(note -> notes.add(0, note));
    return new Input(found.all(), found.fingerprint(), List.copyOf(notes), shuffle);
  }

  private static Shuffle shuffle(ArrowFiles files) {
    return (engine, options, folder, progress) -> {
      ArrowFiles.Rows rows = files.shuffle(engine, options, folder, progress);
      return new TableShuffle.Result(rows.in(), rows.out(), List.of());
    };
  }

  private static Shuffle shuffle(Table table) {
    return (engine, options, folder, progress) ->
        TableShuffle.run(engine, table, options, folder, progress);
  }
}

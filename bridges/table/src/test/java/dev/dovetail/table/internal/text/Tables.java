package dev.dovetail.table.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.table.internal.row.KeyColumns;
import dev.dovetail.table.internal.row.RowBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads text files as all the ranks of a run would, one after another. */
final class Tables {
  /** The header and rows in the output's format, with each row's key hash. */
  record Read(String text, List<String> rows, List<Long> hashes, List<String> notes) {}

  private Tables() {}

  static Path save(Path folder, byte[] content) throws Exception {
    return Files.write(folder.resolve("t.csv"), content);
  }

  static Path save(Path folder, String content) throws Exception {
    return save(folder, content.getBytes(UTF_8));
  }

  static Read read(Path file, String key) throws Exception {
    return read(List.of(file), key, TextOptions.DETECT, 3);
  }

  static Read read(Path file, String key, TextOptions options) throws Exception {
    return read(List.of(file), key, options, 3);
  }

  static Read read(List<Path> files, String key, TextOptions options, int ranks) throws Exception {
    DelimitedTable table = DelimitedTable.open(files, KeyColumns.parse(key), options);
    var rows = new ArrayList<String>();
    var hashes = new ArrayList<Long>();
    var readings = new ArrayList<byte[]>();
    for (int rank = 0; rank < ranks; rank++) {
      readings.add(
          table.read(
              rank,
              ranks,
              (hash, bytes, offset, length) -> {
                rows.add(new String(bytes, offset, length, UTF_8));
                hashes.add(hash);
              },
              done -> {}));
    }
    var notes = new ArrayList<>(table.notes());
    notes.addAll(table.validate(readings));
    var text = new StringBuilder(new String(RowBuilder.header(table.columns()), UTF_8));
    rows.forEach(row -> text.append(row).append('\n'));
    return new Read(text.toString(), rows, hashes, notes);
  }
}

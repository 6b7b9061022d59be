package dev.dovetail.table.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.engine.KeyCount;
import dev.dovetail.engine.Shuffler;
import dev.dovetail.profile.internal.keys.FrequentKeys;
import dev.dovetail.profile.internal.keys.HashOptions;
import dev.dovetail.profile.internal.keys.KeyNames;
import dev.dovetail.table.internal.row.KeyHash;
import dev.dovetail.table.internal.row.RowSink;
import dev.dovetail.table.internal.row.Table;
import java.util.List;

/** Finds the heaviest keys among the rows that a rank reads, so that the verdict can name them. */
final class RowKeys implements FrequentKeys.Namer {
  private final FrequentKeys frequent;
  private final List<Integer> positions;
  private final List<String> names;
  private final HashOptions options;
  private final int ranks;

  /** The row that is being added. */
  private long hash;

  private byte[] bytes = {};
  private int offset;
  private int length;

  RowKeys(Table table, HashOptions options, int rank, int ranks) {
    this.frequent = new FrequentKeys(rank);
    this.positions = table.keys();
    this.names = positions.stream().map(table.columns()::get).toList();
    this.options = options;
    this.ranks = ranks;
  }

  /** Returns a sink that counts each row before it passes it on. */
  RowSink counting(RowSink next) {
    return (keyHash, row, from, size) -> {
      if (!frequent.skip()) {
        hash = keyHash;
        bytes = row;
        offset = from;
        length = size;
        frequent.add(keyHash, this);
      }
      next.row(keyHash, row, from, size);
    };
  }

  void reportTo(Shuffler shuffler) {
    shuffler.reportKeys(
        frequent.rows(),
        frequent.heaviest().stream()
            .map(key -> new KeyCount(key.name().text(), key.name().partition(), key.rows()))
            .toList());
  }

  /** The engine has one partition for each rank. */
  @Override
  public FrequentKeys.Name name(int row) {
    return new FrequentKeys.Name(
        KeyNames.text(names, key -> KeyNames.quoted(cell(positions.get(key)))),
        KeyHash.partition(hash, options.seed(), options.partitions()) % ranks);
  }

  /** Returns a cell of the row, which is formatted as the output has it. */
  private String cell(int column) {
    int start = offset;
    int end = offset;
    boolean quoted = false;
    for (int found = 0; end < offset + length; end++) {
      quoted ^= bytes[end] == '"';
      if (bytes[end] == ',' && !quoted) {
        if (found++ == column) {
          break;
        }
        start = end + 1;
      }
    }
    String text = new String(bytes, start, end - start, UTF_8);
    return text.startsWith("\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }
}

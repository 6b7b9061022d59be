package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.FieldShapes;
import dev.dovetail.arrow.internal.exchange.ColumnShuffler;
import dev.dovetail.arrow.internal.exchange.Routing;
import dev.dovetail.arrow.internal.placement.KeySummary;
import dev.dovetail.engine.Engine;
import dev.dovetail.profile.internal.keys.HashOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One rank's shuffle, from the input files to its part files. Only one of either is open at a time.
 */
final class FileShuffle {
  private final Engine engine;
  private final List<IpcInput> inputs;
  private final List<Integer> keys;
  private final HashOptions options;
  private final Schema schema;
  private final FieldShape shape;
  private final ShuffleMemory memory;

  /** Sending counts as the first half, and extracting as the second. */
  private final DoubleConsumer progress;

  /** The weight of the batches assigned to each rank so far; all ranks assign alike. */
  private final long[] assignedWeight;

  private long rowsToSend;
  private long rowsIn;
  private long rowsOut;

  FileShuffle(
      Engine engine,
      List<IpcInput> inputs,
      List<Integer> keys,
      HashOptions options,
      DoubleConsumer progress) {
    this.engine = engine;
    this.progress = progress;
    this.inputs = inputs;
    this.keys = keys;
    this.options = options;
    schema = FieldShapes.withOwnDictionaries(inputs.get(0).schema());
    shape = FieldShapes.of(schema);
    memory = new ShuffleMemory(engine);
    assignedWeight = new long[engine.ranks()];
  }

  ArrowFiles.Rows run(@Nullable Path folder) throws IOException, InterruptedException {
    try (ColumnShuffler columns =
            new ColumnShuffler(
                engine.context(),
                "shuffle",
                shape,
                Routing.byHash(keys, options.partitions(), options.seed()),
                options.nameKeys() ? new KeySummary(engine.rank(), false) : null);
        Arena arena = new Arena(memory)) {
      try {
        Map<Long, Column> ordered = DictionaryOrder.ofAll(inputs, shape, memory, arena);
        send(columns);
        if (options.nameKeys()) {
          columns.reportKeys();
        }
        columns.shuffler().finish().await();
        var owned = columns.shuffler().localPartitions();
        int done = 0;
        for (int partition : owned) {
          progress.accept(0.5 + 0.5 * done++ / owned.size());
          if (folder == null) {
            columns
                .shuffler()
                .extract(partition, chunk -> rowsOut += columns.unpack(chunk).length());
          } else {
            write(columns, partition, folder, ordered);
          }
        }
      } catch (ArrowInputException | IOException e) {
        // Closing would cancel too, but would not tell the other ranks why.
        columns.shuffler().cancel(String.valueOf(e.getMessage()));
        throw e;
      }
    }
    progress.accept(1);
    return new ArrowFiles.Rows(rowsIn, rowsOut);
  }

  private void send(ColumnShuffler columns) throws IOException, InterruptedException {
    List<List<IpcBlock>> shares = new ArrayList<>();
    inputs.forEach(input -> shares.add(share(input)));
    try (PendingBatches pending =
        new PendingBatches(columns, shape, options.partitions(), memory)) {
      for (int i = 0; i < inputs.size(); i++) {
        if (!shares.get(i).isEmpty()) {
          send(inputs.get(i), shares.get(i), pending);
        }
      }
      pending.send();
    }
  }

  private void send(IpcInput input, List<IpcBlock> share, PendingBatches pending)
      throws IOException, InterruptedException {
    try (IpcReader reader = new IpcReader(input, memory, pending::retire)) {
      for (IpcBlock block : share) {
        if (block.isBatch()) {
          pending.add(reader, block);
          rowsIn += block.rows();
          progress.accept(0.5 * rowsIn / Math.max(1, rowsToSend));
        } else {
          reader.readDictionary(block);
          pending.sendIfFull();
        }
      }
    }
  }

  /** Returns this rank's batches of an input, and the dictionaries that come before them. */
  private List<IpcBlock> share(IpcInput input) {
    List<IpcBlock> share = new ArrayList<>();
    int needed = 0;
    for (IpcBlock block : input.blocks()) {
      if (!block.isBatch()) {
        share.add(block);
      } else if (assignRank(block) == engine.rank()) {
        share.add(block);
        needed = share.size();
        rowsToSend += block.rows();
      }
    }
    return share.subList(0, needed);
  }

  private int assignRank(IpcBlock batch) {
    int lightest = 0;
    for (int rank = 1; rank < assignedWeight.length; rank++) {
      lightest = assignedWeight[rank] < assignedWeight[lightest] ? rank : lightest;
    }
    assignedWeight[lightest] += batch.bodyBytes() + batch.rows();
    return lightest;
  }

  private void write(ColumnShuffler columns, int partition, Path folder, Map<Long, Column> ordered)
      throws IOException, InterruptedException {
    Path path = folder.resolve(String.format(Locale.ROOT, "part-%05d.arrow", partition));
    try (PartWriter writer = new PartWriter(path, schema, shape, ordered, memory)) {
      writer.start();
      columns.shuffler().extract(partition, chunk -> write(columns.unpack(chunk), writer));
      writer.finish();
    } catch (IOException | UncheckedIOException e) {
      throw new IOException("cannot write " + path + ": " + e.getMessage(), e);
    }
  }

  private void write(Column batch, PartWriter writer) {
    try {
      writer.write(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    rowsOut += batch.length();
  }
}

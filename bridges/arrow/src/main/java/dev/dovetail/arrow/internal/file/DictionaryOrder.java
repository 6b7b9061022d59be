package dev.dovetail.arrow.internal.file;

import dev.dovetail.arrow.internal.column.Column;
import dev.dovetail.arrow.internal.column.FieldShape;
import dev.dovetail.arrow.internal.column.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * The one order that agrees with every version of an ordered dictionary. Its order is part of the
 * data (small, medium, large), so each output file gets the whole of it, the same on every rank.
 */
final class DictionaryOrder {
  private final FieldShape shape;
  private final Arena arena;
  private final MergedDictionary merged;
  private final List<Set<Integer>> successors = new ArrayList<>();

  private DictionaryOrder(FieldShape shape, Arena arena) {
    this.shape = shape;
    this.arena = arena;
    this.merged = new MergedDictionary(shape, arena);
  }

  /** Returns the entries of each ordered dictionary of {@code output}, by id, held by the arena. */
  static Map<Long, Column> ofAll(
      List<IpcInput> inputs, FieldShape output, ShuffleMemory memory, Arena arena)
      throws IOException {
    List<FieldShape> dictionaries = output.dictionaries();
    Map<Integer, DictionaryOrder> orders = new HashMap<>();
    for (int position = 0; position < dictionaries.size(); position++) {
      if (dictionaries.get(position).encoding().isOrdered()) {
        orders.put(position, new DictionaryOrder(dictionaries.get(position), arena));
      }
    }
    if (!orders.isEmpty()) {
      for (IpcInput input : inputs) {
        addVersionsIn(input, orders, memory);
      }
    }
    Map<Long, Column> entries = new HashMap<>();
    for (DictionaryOrder order : orders.values()) {
      entries.put(order.shape.encoding().getId(), order.sorted());
    }
    return entries;
  }

  private static void addVersionsIn(
      IpcInput input, Map<Integer, DictionaryOrder> orders, ShuffleMemory memory)
      throws IOException {
    List<FieldShape> dictionaries = input.shape().dictionaries();
    try (IpcReader reader = new IpcReader(input, memory, Arena::close)) {
      for (IpcBlock block : input.blocks()) {
        if (block.isBatch()) {
          continue;
        }
        Column entries = reader.readDictionary(block);
        for (var order : orders.entrySet()) {
          long id = dictionaries.get(order.getKey()).encoding().getId();
          if (id == block.dictionary().orElseThrow()) {
            order.getValue().addVersion(entries);
          }
        }
      }
    }
  }

  private void addVersion(Column version) throws IOException {
    BitSet seen = new BitSet();
    int previous = -1;
    for (int index : merged.add(version)) {
      if (index == successors.size()) {
        successors.add(new HashSet<>(2));
      }
      if (!seen.get(index)) {
        seen.set(index);
        if (previous >= 0) {
          successors.get(previous).add(index);
        }
        previous = index;
      }
    }
  }

  /** A topological sort. Where the versions leave the order open, the first seen comes first. */
  private Column sorted() throws IOException {
    int[] waitingFor = new int[successors.size()];
    successors.forEach(later -> later.forEach(index -> waitingFor[index]++));
    PriorityQueue<Integer> ready = new PriorityQueue<>();
    for (int index = 0; index < waitingFor.length; index++) {
      if (waitingFor[index] == 0) {
        ready.add(index);
      }
    }
    int[] order = new int[waitingFor.length];
    for (int placed = 0; placed < order.length; placed++) {
      if (ready.isEmpty()) {
        throw new ArrowInputException(
            "column \"%s\" has ordered dictionaries that put the same values in different orders: save them with one order, or as unordered"
                .formatted(shape.path()),
            null);
      }
      order[placed] = ready.remove();
      for (int later : successors.get(order[placed])) {
        if (--waitingFor[later] == 0) {
          ready.add(later);
        }
      }
    }
    return arena.copy(shape.child(), List.of(Slice.of(merged.entries(), order)));
  }
}

package dev.dovetail.arrow.internal.column;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The smallest dictionary that serves some rows. Entries of one source keep their order; those of
 * several sources are merged by value.
 */
final class UsedEntries {
  private final Map<Column, SourceDictionary> sources = new LinkedHashMap<>();
  private final List<Slice> entries;

  UsedEntries(List<Slice> slices) {
    for (Slice slice : slices) {
      sources.computeIfAbsent(slice.column().child(), SourceDictionary::new).mark(slice);
    }
    if (sources.size() == 1) {
      SourceDictionary only = sources.values().iterator().next();
      int[] used = only.used();
      Arrays.setAll(only.newIndices, index -> index);
      entries = List.of(Slice.of(only.dictionary, used));
    } else {
      ValueSet merged = new ValueSet();
      for (SourceDictionary source : sources.values()) {
        int[] used = source.used();
        Arrays.setAll(source.newIndices, index -> merged.add(source.dictionary, used[index]));
      }
      entries = merged.values(0);
    }
  }

  List<Slice> entries() {
    return entries;
  }

  /** Writes the rows' indices into the new dictionary. */
  void writeIndices(List<Slice> slices, long target) {
    long written = 0;
    for (Slice slice : slices) {
      Column column = slice.column();
      SourceDictionary source = Objects.requireNonNull(sources.get(column.child()));
      for (int i = slice.from(); i < slice.to(); i++) {
        int row = slice.rows()[i];
        int index = column.isNull(row) ? 0 : source.newIndex(column.index(row));
        RawMemory.put(target, column.width, written++, index);
      }
    }
  }

  /** A bitmap with running counts: a large dictionary costs a bit an entry, not an integer. */
  private static final class SourceDictionary {
    final Column dictionary;
    int[] newIndices = {};
    private final long[] marks;
    private final int[] marksBefore;

    SourceDictionary(Column dictionary) {
      this.dictionary = dictionary;
      marks = new long[(dictionary.length >>> 6) + 1];
      marksBefore = new int[marks.length];
    }

    void mark(Slice slice) {
      for (int i = slice.from(); i < slice.to(); i++) {
        if (!slice.column().isNull(slice.rows()[i])) {
          int entry = slice.column().index(slice.rows()[i]);
          marks[entry >>> 6] |= 1L << entry;
        }
      }
    }

    /** Ends the marking, and returns the marked entries in order. */
    int[] used() {
      int count = 0;
      for (int word = 0; word < marks.length; word++) {
        marksBefore[word] = count;
        count += Long.bitCount(marks[word]);
      }
      newIndices = new int[count];
      int[] used = new int[count];
      for (int word = 0, found = 0; found < count; word++) {
        for (long rest = marks[word]; rest != 0; rest &= rest - 1) {
          used[found++] = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        }
      }
      return used;
    }

    int newIndex(int entry) {
      int word = entry >>> 6;
      return newIndices[marksBefore[word] + Long.bitCount(marks[word] & ((1L << entry) - 1))];
    }
  }
}

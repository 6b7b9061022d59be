package dev.dovetail.arrow.internal.exchange;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** Finds key columns by name. An unknown or ambiguous one is an IllegalArgumentException. */
public final class KeyPositions {
  private static final int NAMES_SHOWN = 40;

  private KeyPositions() {}

  /** Returns the keys' positions. */
  public static List<Integer> exact(Schema schema, List<String> keys) {
    return find(schema, keys, false);
  }

  /** The same for names that a person typed: letter case and outer spaces may differ. */
  public static List<Integer> typed(Schema schema, List<String> keys) {
    return find(schema, keys, true);
  }

  private static List<Integer> find(Schema schema, List<String> keys, boolean lenient) {
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("name at least one key column");
    }
    List<String> names =
        schema.getFields().stream().map(field -> Objects.toString(field.getName(), "")).toList();
    List<Integer> positions = new ArrayList<>();
    for (String key : keys) {
      List<Integer> found = where(names, key::equals);
      if (found.isEmpty() && lenient) {
        found = where(names, name -> name.strip().equalsIgnoreCase(key.strip()));
      }
      if (found.isEmpty()) {
        throw new IllegalArgumentException(
            "no column is named \"%s\"; the columns are %s%s"
                .formatted(
                    key,
                    String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN))),
                    names.size() > NAMES_SHOWN ? ", ..." : ""));
      }
      if (found.size() > 1) {
        throw new IllegalArgumentException(
            "the key \"%s\" is ambiguous: it fits columns %d and %d"
                .formatted(key, found.get(0) + 1, found.get(1) + 1));
      }
      positions.add(found.get(0));
    }
    return positions;
  }

  private static List<Integer> where(List<String> names, Predicate<String> fits) {
    return IntStream.range(0, names.size()).filter(i -> fits.test(names.get(i))).boxed().toList();
  }
}

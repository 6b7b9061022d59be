package dev.dovetail.spark.internal.compat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import scala.Tuple2;
import scala.collection.Iterable;
import scala.collection.Iterator;

/**
 * Copies Scala's collections on both Scala 2.12 and 2.13, whose own converters differ.
 *
 * <p>A method of Spark's that takes or returns a {@code Seq} has another descriptor in each, so
 * code that must run on both calls it by reflection.
 */
public final class ScalaCollections {
  private ScalaCollections() {}

  public static <T> List<T> toList(Iterable<T> items) {
    List<T> list = new ArrayList<>();
    for (Iterator<T> each = items.iterator(); each.hasNext(); ) {
      list.add(each.next());
    }
    return list;
  }

  public static <K, V> Map<K, V> toMap(Iterable<Tuple2<K, V>> entries) {
    Map<K, V> map = new HashMap<>();
    for (Tuple2<K, V> entry : toList(entries)) {
      map.put(entry._1(), entry._2());
    }
    return map;
  }
}

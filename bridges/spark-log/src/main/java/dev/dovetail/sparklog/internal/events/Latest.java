package dev.dovetail.sparklog.internal.events;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets its oldest entries. */
public final class Latest<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1;

  private final int limit;

  public Latest(int limit) {
    this.limit = limit;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > limit;
  }
}

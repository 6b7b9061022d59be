package dev.dovetail.engine.internal.worker;

import dev.dovetail.engine.internal.channel.JobRanks;
import dev.dovetail.engine.internal.channel.frame.Bodies;
import dev.dovetail.engine.internal.channel.frame.FrameType;
import dev.dovetail.engine.internal.channel.frame.WireException;
import dev.dovetail.engine.internal.channel.link.Link;
import dev.dovetail.engine.internal.channel.link.Links;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;

/** Short texts that ranks announce to each other, such as addresses. Any thread may call it. */
public final class Announcements {
  private static final int MAX_KEYS = 64;

  private final JobRanks ranks;
  private final Links links;
  private final Executor loop;
  private final Map<Integer, Map<String, String>> byRank = new HashMap<>();

  public Announcements(JobRanks ranks, Links links, Executor loop) {
    this.ranks = ranks;
    this.links = links;
    this.loop = loop;
  }

  public void announce(String key, String value) {
    if (!Bodies.truncate(key).equals(key) || !Bodies.truncate(value).equals(value)) {
      throw new IllegalArgumentException(
          "an announcement's key and value are each at most " + Bodies.MAX_TEXT_BYTES + " bytes");
    }
    if (!put(ranks.self(), key, value)) {
      throw new IllegalArgumentException("a rank announces at most " + MAX_KEYS + " keys");
    }
    loop.execute(
        () -> {
          for (Link link : links.all()) {
            if (link.isOpen()) {
              ByteBuffer body = link.control(FrameType.NOTE, 0, 0);
              Bodies.putText(body, key);
              Bodies.putText(body, value);
            }
          }
        });
  }

  public synchronized Map<Integer, String> read(String key) {
    Map<Integer, String> values = new TreeMap<>();
    byRank.forEach((rank, announced) -> values.computeIfAbsent(rank, unused -> announced.get(key)));
    return Collections.unmodifiableMap(values);
  }

  void onNote(int peer, ByteBuffer body) throws WireException {
    if (!put(peer, Bodies.getText(body), Bodies.getText(body))) {
      throw new WireException("more than " + MAX_KEYS + " announcements");
    }
  }

  private synchronized boolean put(int rank, String key, String value) {
    Map<String, String> values = byRank.computeIfAbsent(rank, unused -> new HashMap<>());
    boolean fits = values.size() < MAX_KEYS || values.containsKey(key);
    if (fits) {
      values.put(key, value);
    }
    return fits;
  }
}

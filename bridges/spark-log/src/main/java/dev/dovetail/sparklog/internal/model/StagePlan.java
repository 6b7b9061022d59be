package dev.dovetail.sparklog.internal.model;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The nodes of a SQL plan that one stage ran. Each text is empty if the stage has no such node.
 *
 * @param main the node that is most likely to take its time
 * @param spiller the node that spilled most
 * @param reads the exchanges that it read
 * @param writes the exchange that it wrote
 * @param adaptive whether adaptive execution planned the query
 * @param coalesced whether that merged the partitions which the stage read
 */
public record StagePlan(
    String main,
    String spiller,
    List<String> reads,
    String writes,
    boolean adaptive,
    boolean coalesced) {
  public static final StagePlan NONE = new StagePlan("", "", List.of(), "", false, false);

  private static final Pattern PARTITIONS = Pattern.compile("[ (](\\d{1,9})\\)$");

  public boolean isJoin() {
    return main.contains("Join");
  }

  public boolean readsSinglePartition() {
    return reads.stream().anyMatch(exchange -> exchange.contains("SinglePartition"));
  }

  /** Returns the partitions of the exchanges that it read, or 0 if that is not known. */
  public int partitionsRead() {
    return reads.stream()
        .map(PARTITIONS::matcher)
        .filter(Matcher::find)
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .max()
        .orElse(0);
  }
}

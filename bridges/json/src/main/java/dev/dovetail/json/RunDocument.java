package dev.dovetail.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.profile.Failure;
import dev.dovetail.profile.Finding;
import dev.dovetail.profile.OperationProfile;
import dev.dovetail.profile.OperatorProfile;
import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.Repair;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.format.AtomicFile;
import dev.dovetail.stats.internal.EnumLabels;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * A run as JSON, for scripts. Each rank also carries its binary report, from which {@link #read}
 * restores the whole run. Any thread may call it.
 */
public final class RunDocument {
  static final int FORMAT = 1;

  private static final JsonMapper MAPPER = new JsonMapper();

  private RunDocument() {}

  /** Saves the document, whole or not at all. */
  public static void write(RunReport run, Path file) throws IOException {
    AtomicFile.write(file, toJson(run));
  }

  /** Returns the document as indented text. */
  public static String toJson(RunReport run) {
    StringWriter text = new StringWriter();
    try {
      write(run, MAPPER.createObjectNode(), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /**
   * Writes the document one rank at a time, with further fields that replace any of their names.
   */
  public static void write(RunReport run, ObjectNode further, Writer out) throws IOException {
    ObjectNode root = MAPPER.createObjectNode().put("format", FORMAT);
    summary(root, run);
    run.missingRanks().forEach(root.putArray("missing_ranks")::add);
    ArrayNode queries = root.putArray("queries");
    run.queries().forEach(query -> summary(queries.addObject(), query));
    root.setAll(further);
    root.putPOJO(
        "ranks",
        run.ranks().stream().map(rank -> rank(MAPPER.createObjectNode(), rank)).iterator());
    SnapshotJson.indent(root, out);
    out.write('\n');
  }

  /** Writes what a window and a query have in common, and a query's tree. */
  private static void summary(ObjectNode root, RunReport run) {
    run.query()
        .ifPresent(query -> root.put("name", query.name()).put("running", query.isRunning()));
    root.put("seconds", run.seconds());
    root.putObject("rows").put("in", run.rowsIn()).put("out", run.rowsOut());
    root.putPOJO("traffic_bytes", run.trafficBytes());
    reals(root.putArray("late_seconds"), run.lateSeconds());
    root.put("clock_error_seconds", run.clockErrorSeconds());
    run.replaySeconds()
        .ifPresent(
            seconds -> {
              root.put("replay_seconds", seconds);
              run.criticalPathSeconds().forEach(root.putObject("critical_path_seconds")::put);
            });
    run.imbalanceSeconds().ifPresent(seconds -> root.put("imbalance_seconds", seconds));
    root.put("verdict", run.headline());
    findings(root.putArray("findings"), run.findings(), run.repairs());
    root.putNull("error");
    run.error().ifPresent(failure -> error(root.putObject("error"), failure));
    ArrayNode operations = root.putArray("operations");
    run.operations().forEach(operation -> operation(operations.addObject(), operation));
    run.query().ifPresent(query -> operator(root.putObject("operator"), query.root()));
  }

  private static void operator(ObjectNode node, OperatorProfile operator) {
    node.put("kind", operator.kind()).put("name", operator.name());
    ArrayNode ranks = node.putArray("by_rank");
    operator
        .byRank()
        .forEach(
            (rank, figures) ->
                ranks
                    .addObject()
                    .put("rank", rank)
                    .put("calls", figures.calls())
                    .put("seconds", figures.seconds())
                    .put("rows", figures.rows())
                    .put("bytes", figures.bytes())
                    .put("waiting_seconds", figures.waitingSeconds())
                    .put("spilled_bytes", figures.spilledBytes())
                    .put("peak_bytes", figures.peakBytes()));
    if (!operator.statistics().names().isEmpty()) {
      node.set("recorded", SnapshotJson.toNode(operator.statistics()));
    }
    ArrayNode children = node.putArray("children");
    operator.children().forEach(child -> operator(children.addObject(), child));
  }

  /** Reads a saved document; the exception names the file and what is wrong with it. */
  public static RunReport read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file);
        JsonParser parser = MAPPER.createParser(in)) {
      return RunDocumentReader.read(parser);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new IOException(file + ": the JSON is truncated or corrupt" + line, e);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private static void error(ObjectNode node, Failure failure) {
    node.putNull("rank").put("kind", EnumLabels.of(failure.kind())).put("text", failure.text());
    failure.rank().ifPresent(rank -> node.put("rank", rank));
  }

  private static void findings(ArrayNode array, List<Finding> findings, List<Repair> repairs) {
    for (Finding finding : findings) {
      ObjectNode node = array.addObject();
      node.put("kind", finding.kind().label()).put("rank", finding.rank());
      finding.peer().ifPresent(peer -> node.put("peer", peer));
      node.put("text", finding.text()).put("seconds", finding.seconds());
      if (!repairs.isEmpty()) {
        Repair repair = repairs.get(array.size() - 1);
        node.put("cause", repair.cause())
            .put("saves_seconds", repair.savesSeconds())
            .put("seconds_after", repair.secondsAfter());
      }
      node.put("evidence", finding.evidence()).put("advice", finding.advice());
    }
  }

  private static void operation(ObjectNode node, OperationProfile operation) {
    node.put("name", operation.name()).put("kind", operation.kind());
    node.put("call_site", operation.callSite());
    node.put("calls", operation.calls()).put("failures", operation.failures());
    reals(node.putArray("seconds"), operation.seconds());
    reals(node.putArray("waiting_seconds"), operation.waitingSeconds());
    reals(node.putArray("late_seconds"), operation.lateSeconds());
    node.put("longest_seconds", operation.longestSeconds());
    node.putPOJO("traffic_bytes", operation.trafficBytes());
    node.put("sparsity", operation.sparsity());
    ObjectNode sizes = node.putObject("chunk_sizes");
    operation.chunkSizes().forEach((bound, count) -> sizes.put(bound.toString(), count));
    operation.patterns().forEach(node.putArray("patterns")::add);
    ArrayNode largest = node.putArray("largest_partitions");
    for (OperationProfile.Partition partition : operation.largestPartitions()) {
      largest
          .addObject()
          .put("partition", partition.partition())
          .put("rank", partition.rank())
          .put("bytes", partition.bytes());
    }
    findings(node.putArray("findings"), operation.findings(), List.of());
  }

  private static ObjectNode rank(ObjectNode node, RankReport rank) {
    node.put("rank", rank.rank()).put("resets", rank.resets());
    node.put("statistics_instances", rank.statisticsInstances());
    node.putObject("memory")
        .put("limit_bytes", rank.memory().limitBytes())
        .put("peak_bytes", rank.memory().peakBytes())
        .put("spilled_bytes", rank.memory().spilledBytes())
        .put("outstanding_bytes", rank.memory().outstandingBytes());
    node.set("window", SnapshotJson.toNode(rank.window()));
    node.set("lifetime", SnapshotJson.toNode(rank.lifetime()));
    return node.put("report", Base64.getEncoder().encodeToString(rank.toBytes()));
  }

  private static void reals(ArrayNode array, double[] values) {
    Arrays.stream(values).forEach(array::add);
  }
}

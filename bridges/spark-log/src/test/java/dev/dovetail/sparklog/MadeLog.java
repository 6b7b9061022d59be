package dev.dovetail.sparklog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.sparklog.internal.file.EventLog;
import dev.dovetail.sparklog.internal.output.SparkDocument;
import dev.dovetail.sparklog.internal.verdict.SparkReport;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the events of a small first-come scheduler, whose true times the tests then know. */
final class MadeLog {
  static final String SECRET = "hunter2-secret";

  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";

  static final class MadeTask {
    long millis;
    long records;
    long startUp = 2;
    long gc;
    long fetchWait;
    long spilled;
    long delay;

    /** How long after its slot was free the driver noted its end. */
    long notedLate;

    int failures;
    boolean computes = true;

    MadeTask(long millis, long records) {
      this.millis = millis;
      this.records = records;
    }
  }

  private static final class Slot {
    int executor;
    long free;
  }

  private record Line(long at, String text) {}

  final Map<Integer, Double> slowdowns = new HashMap<>();
  long now = 1_700_000_000_000L;

  private final List<Line> lines = new ArrayList<>();
  private final List<Slot> slots = new ArrayList<>();
  private final List<String> hosts = new ArrayList<>();
  private final ArrayDeque<Integer> executions = new ArrayDeque<>();
  private int nextExecution;
  private int nextStage;
  private int nextTask;

  /** Starts an application whose executors have run a job, so that they count as warm. */
  static MadeLog warm(int executors, int cores) {
    MadeLog log = new MadeLog();
    for (int i = 0; i < executors; i++) {
      log.addExecutor("host-" + i / 2, cores, 0);
    }
    log.stage(tasks(executors * cores, 10));
    log.now += 60_000;
    return log;
  }

  static List<MadeTask> tasks(int count, long millis) {
    return Stream.generate(() -> new MadeTask(millis, 1000 * millis))
        .limit(count)
        .collect(Collectors.toList());
  }

  MadeLog() {
    event(now, "SparkListenerLogStart", "'Spark Version':'2.4.8'");
    event(
        now,
        "SparkListenerEnvironmentUpdate",
        "'Spark Properties':{'spark.hadoop.fs.s3a.secret.key':'%s'},'System Properties':{'token':'%s'}",
        SECRET,
        SECRET);
    event(
        now,
        "SparkListenerApplicationStart",
        "'App Name':'made <b>log</b>','App ID':'app-1','Timestamp':%s",
        now);
  }

  void addExecutor(String host, int cores, long afterMillis) {
    for (int i = 0; i < cores; i++) {
      Slot slot = new Slot();
      slot.executor = hosts.size();
      slot.free = now + afterMillis;
      slots.add(slot);
    }
    event(
        now + afterMillis,
        "SparkListenerExecutorAdded",
        "'Timestamp':%s,'Executor ID':'%s','Executor Info':{'Host':'%s','Total Cores':%s,'Attributes':{'token':'%s'}}",
        now + afterMillis,
        hosts.size(),
        host,
        cores,
        SECRET);
    hosts.add(host);
  }

  void lose(int executor) {
    slots.removeIf(slot -> slot.executor == executor);
    event(
        now + 1,
        "SparkListenerExecutorRemoved",
        "'Timestamp':%s,'Executor ID':'%s'",
        now + 1,
        executor);
  }

  /** Every stage of a query is the join of one plan. Returns the query's length. */
  long query(String description, Runnable body) {
    long start = now;
    int id = nextExecution++;
    executions.push(id);
    event(
        now,
        SQL + "SQLExecutionStart",
        "'executionId':%s,'rootExecutionId':%s,'description':'%s','modifiedConfigs':{'password':'%s'},'time':%s,'sparkPlanInfo':"
            + "{'nodeName':'SortMergeJoin','simpleString':'SortMergeJoin [k#1L], [k#2L], Inner, (name#3 = "
            + SECRET
            + ")','metrics':[{'name':'number of output rows','accumulatorId':1}],"
            + "'children':[{'nodeName':'Sort','simpleString':'Sort [k#1L ASC NULLS FIRST], false, 0','metrics':[{'name':'spill size','accumulatorId':2}],"
            + "'children':[{'nodeName':'Scan jdbc','simpleString':'Scan jdbc:db?password=%s','children':[],'metrics':[]}]}]}",
        id,
        executions.getLast(),
        description,
        SECRET,
        now,
        SECRET);
    now += 40;
    body.run();
    now += 10;
    event(now, SQL + "SQLExecutionEnd", "'executionId':%s,'time':%s", executions.pop(), now);
    return now - start;
  }

  /** Runs a job of one stage, which reads what the stage before it wrote. */
  void stage(List<MadeTask> tasks) {
    int id = nextStage++;
    String properties =
        "'Properties':{'key':'"
            + SECRET
            + (executions.isEmpty()
                ? "'}"
                : "','spark.sql.execution.id':'" + executions.peek() + "'}");
    String info =
        "'Stage ID':%s,'Stage Attempt ID':0,'Stage Name':'count at Job.scala:7','Number of Tasks':%s,'RDD Info':[{'RDD ID':%s}],'Parent IDs':[%s],'Submission Time':%s"
            .formatted(id, tasks.size(), id, id == 0 ? "" : id - 1, now);
    event(
        now,
        "SparkListenerJobStart",
        "'Job ID':%s,'Submission Time':%s,'Stage Infos':[{%s}],%s",
        id,
        now,
        info,
        properties);
    event(now, "SparkListenerStageSubmitted", "'Stage Info':{%s},%s", info, properties);
    long[] ends = new long[tasks.size()];
    Arrays.fill(ends, now);
    for (int attempt = 0; attempt < 4; attempt++) {
      for (int index = 0; index < tasks.size(); index++) {
        MadeTask task = tasks.get(index);
        if (attempt <= task.failures) {
          ends[index] = attempt(id, index, task, ends[index], attempt < task.failures);
        }
      }
    }
    now = Arrays.stream(ends).max().orElseThrow();
    event(
        now,
        "SparkListenerStageCompleted",
        "'Stage Info':{%s,'Completion Time':%s,'Accumulables':[{'ID':1,'Value':'5'},{'ID':2,'Value':'%s'}]}",
        info,
        now,
        tasks.stream().mapToLong(task -> task.spilled).sum());
    event(
        now,
        "SparkListenerJobEnd",
        "'Job ID':%s,'Completion Time':%s,'Job Result':{'Result':'JobSucceeded'}",
        id,
        now);
    now += 20;
  }

  private long attempt(int stage, int index, MadeTask task, long ready, boolean fails) {
    Slot slot = Collections.min(slots, Comparator.comparingLong(each -> each.free));
    long launch = Math.max(ready, slot.free) + 1 + task.delay;
    long run =
        Math.round(task.millis * slowdowns.getOrDefault(slot.executor, 1.0))
            + task.gc
            + task.fetchWait;
    slot.free = launch + task.startUp + run;
    String info =
        "'Stage ID':%s,'Stage Attempt ID':0,'Task Info':{'Task ID':%s,'Index':%s,'Launch Time':%s,'Executor ID':'%s','Host':'%s','Speculative':false,'Finish Time':"
            .formatted(stage, nextTask++, index, launch, slot.executor, hosts.get(slot.executor));
    event(launch, "SparkListenerTaskStart", "%s0}", info);
    long finish = slot.free + task.notedLate;
    event(
        finish,
        "SparkListenerTaskEnd",
        "%s%s},'Task End Reason':{%s},'Task Metrics':{'Executor Run Time':%s,'Executor CPU Time':%s,'JVM GC Time':%s,'Memory Bytes Spilled':%s,'Disk Bytes Spilled':%s,"
            + "'Shuffle Read Metrics':{'Fetch Wait Time':%s,'Remote Bytes Read':%s,'Local Bytes Read':%s,'Total Records Read':%s},'Shuffle Write Metrics':{'Shuffle Bytes Written':1000}}",
        info,
        finish,
        fails
            ? "'Reason':'ExceptionFailure','Class Name':'java.io.IOException','Description':'"
                + SECRET
                + "'"
            : "'Reason':'Success'",
        run,
        task.computes ? task.millis * 1_000_000 : 0,
        task.gc,
        4 * task.spilled,
        task.spilled,
        task.fetchWait,
        7 * task.records,
        3 * task.records,
        task.records);
    return finish;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void event(long at, String name, String fields, Object... values) {
    lines.add(
        new Line(
            at, ("{'Event':'" + name + "'," + fields.formatted(values) + "}").replace('\'', '"')));
  }

  List<String> lines() {
    long end = lines.stream().mapToLong(Line::at).max().orElseThrow();
    return Stream.concat(
            lines.stream().sorted(Comparator.comparingLong(Line::at)).map(Line::text),
            Stream.of("{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":" + end + "}"))
        .collect(Collectors.toList());
  }

  static byte[] bytes(List<String> lines) {
    return (String.join("\n", lines) + "\n").getBytes(UTF_8);
  }

  static SparkReport read(Path folder, List<String> lines) throws IOException {
    return EventLog.read(Files.write(folder.resolve("log"), bytes(lines))).orElseThrow();
  }

  static String json(SparkReport report) throws IOException {
    StringWriter text = new StringWriter();
    SparkDocument.write(report, text);
    return text.toString();
  }
}

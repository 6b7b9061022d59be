package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.prometheus.internal.ExportedNames;
import dev.dovetail.prometheus.internal.MetricFamilies;
import dev.dovetail.stats.Metric;
import dev.dovetail.stats.Snapshot;
import dev.dovetail.stats.Unit;
import dev.dovetail.stats.internal.EnumLabels;
import io.prometheus.client.Collector.MetricFamilySamples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The series of all ranks of all jobs. Any thread may call it. */
final class JobMetrics {
  private static final String JOB = "dovetail_job";
  private static final Metric RANK_STATE =
      Metric.gauge(
          "rank-state", Unit.COUNT, "1 for the state that the rank is in, and 0 for the others.");
  private static final Metric JOB_FAILED =
      Metric.gauge(
          "job-failed",
          Unit.COUNT,
          "1 while the job has a failure; peer is the rank at fault. Absent otherwise.");

  private List<String> namedJobs = List.of();
  private ExportedNames names = new ExportedNames();

  /** In a final scrape no rank counts as running, since the monitor is about to go. */
  List<MetricFamilySamples> collect(List<JobState> jobs, boolean isFinal) {
    MetricFamilies families =
        new MetricFamilies(names(jobs.stream().map(job -> job.name).toList()));
    for (JobState job : jobs) {
      for (int rank = 0; rank < job.ranks.size(); rank++) {
        addRank(families, job, rank, isFinal);
      }
      if (job.error != null) {
        Map<String, String> labels =
            new TreeMap<>(Map.of(JOB, job.name, "kind", EnumLabels.of(job.error.kind())));
        job.error.rank().ifPresent(rank -> labels.put("peer", Integer.toString(rank)));
        families.addGauge(JOB_FAILED, labels, 1);
      }
    }
    return families.collect();
  }

  private static void addRank(MetricFamilies families, JobState job, int rank, boolean isFinal) {
    Map<String, String> own = new LinkedHashMap<>();
    own.put("rank", Integer.toString(rank));
    own.put(JOB, job.name);
    RankState state = job.states.get(rank);
    for (RankState each : RankState.values()) {
      families.addGauge(
          RANK_STATE, plus(own, Map.of("state", EnumLabels.of(each))), each == state ? 1 : 0);
    }
    RankUpdate update = job.ranks.get(rank).update();
    if (update != null) {
      families.add(Snapshot.fromBytes(update.lifetime()), labels -> plus(own, labels.asMap()));
      families.addGauge(ExportedNames.STATISTICS_ID, own, update.statisticsId());
      families.addGauge(
          ExportedNames.RANK_RUNNING,
          own,
          !isFinal && (state == RankState.RUNNING || state == RankState.SILENT) ? 1 : 0);
    }
  }

  private static Map<String, String> plus(Map<String, String> own, Map<String, String> more) {
    if (more.isEmpty()) {
      return own;
    }
    Map<String, String> all = new LinkedHashMap<>(own);
    more.forEach((key, value) -> all.put(key.endsWith(JOB) ? "exported_" + key : key, value));
    return all;
  }

  /** A job that has been forgotten must not keep a name from a later one. */
  private synchronized ExportedNames names(List<String> jobs) {
    if (!jobs.equals(namedJobs)) {
      namedJobs = jobs;
      names = new ExportedNames();
      List.of(RANK_STATE, JOB_FAILED).forEach(names::claim);
    }
    return names;
  }
}

package dev.dovetail.monitor;

import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.text.RunText;
import dev.dovetail.profile.internal.text.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's page as text for a terminal. */
final class JobText {
  private JobText() {}

  static String of(JobState job, @Nullable JobAnalysis analysis) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Job \""
            + job.name
            + "\", "
            + Wording.count(job.ranks.size(), "rank")
            + ": "
            + JobWording.counts(job));
    lines.add("Now: " + JobWording.headline(job));
    if (job.stall != null) {
      JobWording.chain(job.stall).forEach(link -> lines.add("  " + link));
      for (RankUpdate.ThreadStack stack : job.ranks.get(job.stall.culprit()).stacks()) {
        lines.addAll(
            List.of(
                "",
                "Thread \""
                    + stack.name()
                    + "\" in the process of rank "
                    + job.stall.culprit()
                    + ", "
                    + stack.state()
                    + ":"));
        stack.frames().forEach(frame -> lines.add("  at " + frame));
      }
    }
    for (List<List<String>> table :
        List.of(
            JobTables.rankTable(job, JobTables.shownRanks(job, false)),
            JobTables.queryTable(job))) {
      if (table.size() > 1) {
        lines.add("");
        RunText.aligned(table, table.get(0).size())
            .forEach(line -> lines.add(line.stripTrailing()));
      }
    }
    return lines.stream().map(Wording::printable).collect(Collectors.joining("\n", "", "\n\n"))
        + (analysis == null
            ? "There is no verdict yet.\n"
            : analysis.text().replace("\nVerdict: ", "\n" + JobWording.verdictTitle(job) + ": "));
  }
}

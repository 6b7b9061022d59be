package dev.dovetail.monitor;

/** What the monitor makes of a rank. The labels of {@code dovetail_rank_state} are these names. */
enum RankState {
  RUNNING,
  /** It has missed its updates, or has not sent one yet. */
  SILENT,
  /** Its peers or its launcher have lost it, or it has stayed silent while no rank runs. */
  LOST,
  /** Its engine has a failure that no reset has mended, or it caused the job's. */
  FAILED,
  ENDED
}

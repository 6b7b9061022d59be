package dev.dovetail.sparklog.internal.verdict;

import dev.dovetail.stats.internal.EnumLabels;

/** Why a Spark query was slow. Its kind is that of a run document's finding, where one fits. */
public enum SparkCause {
  SLOW_EXECUTOR("straggler"),
  SLOW_HOST("straggler"),
  COLD_EXECUTOR("straggler"),
  SLOW_TASK("straggler"),
  SKEW("skew"),
  SPILL("spill"),
  GC("gc"),
  FETCH_WAIT("slow-link"),
  RETRIES("retries"),
  TOO_FEW_PARTITIONS("partitions"),
  TOO_MANY_PARTITIONS("partitions"),
  DRIVER("driver"),
  EXECUTOR_START("slots"),
  EXECUTOR_LOST("slots"),
  OTHER_QUERIES("slots"),
  LOCALITY_WAIT("slots");

  public final String kind;

  SparkCause(String kind) {
    this.kind = kind;
  }

  public String label() {
    return EnumLabels.of(this);
  }
}

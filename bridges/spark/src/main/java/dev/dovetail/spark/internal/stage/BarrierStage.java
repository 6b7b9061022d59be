package dev.dovetail.spark.internal.stage;

import dev.dovetail.profile.RankReport;
import dev.dovetail.profile.RunReport;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag;

/** Submits one rank for each partition of an input, and collects what they return. */
public final class BarrierStage {
  private static final int TOKEN_BYTES = 32;

  private BarrierStage() {}

  /** Returns the ranks' results in order. Spark's checked exceptions pass through undeclared. */
  public static <I, R extends @Nullable Object> StageResult<List<R>> run(
      StageRunner driver, RDD<I> input, RankBody<I, R> body) {
    byte[] token = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(token);
    RankTask<I> task = new RankTask<>(driver.settings(), HexFormat.of().formatHex(token), body);
    List<Object[]> answers =
        input
            .barrier()
            .mapPartitions(task, false, ClassTag.<Object[]>apply(Object[].class))
            .toJavaRDD()
            .collect();
    List<RankReport> reports = new ArrayList<>();
    List<R> results = new ArrayList<>();
    for (Object[] answer : answers) {
      reports.add(RankReport.fromBytes((byte[]) answer[0]));
      @SuppressWarnings("unchecked") // the body returned it
      R result = (R) answer[1];
      results.add(result);
    }
    return new StageResult<>(Collections.unmodifiableList(results), RunReport.of(reports), 1);
  }
}

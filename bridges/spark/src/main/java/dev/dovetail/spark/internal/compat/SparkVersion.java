package dev.dovetail.spark.internal.compat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.package$;

/** A version of Spark, and which of the bridge's calls work on it. */
public record SparkVersion(String name) {
  private static final Pattern MAJOR_MINOR = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  /** Returns the version on the class path. */
  public static SparkVersion current() {
    return new SparkVersion(package$.MODULE$.SPARK_VERSION());
  }

  public void checkSupportsRun() {
    if (!isAtLeast(3, 5)) {
      throw new IllegalStateException(
          "DovetailSpark.run supports Spark 3.5 and later, but this is Spark " + name);
    }
  }

  /** Later versions are refused too: a repartition uses classes that change in minor releases. */
  public void checkSupportsRepartition() {
    if (!isAtLeast(4, 0) || isAtLeast(4, 4)) {
      throw new IllegalStateException(
          "DovetailSpark.repartition supports Spark 4.0 to 4.3, but this is Spark %s: use Dataset.repartition"
              .formatted(name));
    }
  }

  private boolean isAtLeast(int major, int minor) {
    Matcher found = MAJOR_MINOR.matcher(name);
    if (!found.lookingAt()) {
      return false;
    }
    int foundMajor = Integer.parseInt(found.group(1));
    return foundMajor > major || (foundMajor == major && Integer.parseInt(found.group(2)) >= minor);
  }
}

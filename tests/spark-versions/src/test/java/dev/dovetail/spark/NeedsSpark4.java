package dev.dovetail.spark;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Marks tests that repartition. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@DisabledIfSystemProperty(
    named = "spark.test.version",
    matches = "3\\..*",
    disabledReason = "DovetailSpark.repartition needs Spark 4")
public @interface NeedsSpark4 {}

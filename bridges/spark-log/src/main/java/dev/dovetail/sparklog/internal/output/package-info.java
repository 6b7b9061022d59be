/** A Spark application's report as text, JSON, a page and a trace. Any thread may call it. */
@NullMarked
package dev.dovetail.sparklog.internal.output;

import org.jspecify.annotations.NullMarked;

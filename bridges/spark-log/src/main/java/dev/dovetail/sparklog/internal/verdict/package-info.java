/**
 * Finds what may have slowed a Spark query, tries each repair in a replay, and words the result.
 * Any thread may judge a query; the results are immutable.
 */
@NullMarked
package dev.dovetail.sparklog.internal.verdict;

import org.jspecify.annotations.NullMarked;

package dev.dovetail.profile.internal.trace;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a rank failed. Immutable.
 *
 * @param kind the ordinal of the public {@code Failure.Kind}
 * @param rank the rank that caused the failure, or -1 if that is unknown
 */
public record FailureData(int kind, int rank, String text) {
  /** Prefers the kind that is likeliest to be a cause, and then what most ranks say. */
  public static Optional<FailureData> rootCause(Stream<@Nullable FailureData> ofRanks) {
    Map<FailureData, Integer> counts = new LinkedHashMap<>();
    ofRanks.filter(Objects::nonNull).forEach(failure -> counts.merge(failure, 1, Integer::sum));
    return counts.entrySet().stream()
        .min(
            Comparator.comparingInt((Map.Entry<FailureData, Integer> count) -> count.getKey().kind)
                .thenComparingInt(count -> -count.getValue()))
        .map(Map.Entry::getKey);
  }
}

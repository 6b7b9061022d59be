package dev.dovetail.profile.internal.replay;

/**
 * What mending one culprit would do. Times are nanoseconds.
 *
 * @param delayNanos all the time that it added, on the critical path or not
 * @param savesNanos with it alone mended
 * @param beforeNanos the run with the culprits before it mended
 * @param afterNanos the run with those and this one mended
 * @param operation the name of the operation in which it added most
 */
public record Prediction(
    Culprit culprit,
    double delayNanos,
    double savesNanos,
    double beforeNanos,
    double afterNanos,
    String operation)
    implements Saving {}

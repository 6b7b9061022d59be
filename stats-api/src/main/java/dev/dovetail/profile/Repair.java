package dev.dovetail.profile;

/**
 * What mending a finding's cause would do, by a replay of the run. Immutable, so any thread may use
 * it.
 *
 * @param cause refines the finding's kind: a straggler's is {@code own-code}, {@code paused} or
 *     {@code cpu-starved}, and that of backpressure is {@code consumer}; otherwise it is the kind's
 *     label
 * @param savesSeconds how much shorter the run would be with this cause alone mended
 * @param secondsAfter how long it would take with this cause and all before it mended
 */
public record Repair(Finding finding, String cause, double savesSeconds, double secondsAfter) {}

package dev.dovetail.stats;

/** The live state of one statistic under one set of labels. */
sealed interface Series permits Recorder, GaugeSeries {}

package dev.dovetail.engine.internal.event;

/** The rows of one key that this rank has inserted, and the rank that they went to. */
public record InsertedKey(String text, int owner, long rows) {}

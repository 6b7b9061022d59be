package dev.dovetail.engine.internal.exchange;

import dev.dovetail.engine.internal.channel.credit.Budget;

/**
 * An epoch that every rank has joined, which work carries from its context.
 *
 * @param maxChunkBytes the smallest of all ranks' largest chunks
 */
public record ReadyEpoch(int number, Budget budget, int maxChunkBytes) {}

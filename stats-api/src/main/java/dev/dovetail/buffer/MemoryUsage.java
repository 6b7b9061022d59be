package dev.dovetail.buffer;

/**
 * One consistent reading of a rank's ledger. Immutable, so any thread may use it.
 *
 * @param limitBytes the budget
 * @param usedBytes the footprint of live buffers, with their chunks' metadata
 * @param reservedBytes users' reservations, and credit that the transport holds
 * @param peakBytes the most that was ever used and reserved together
 * @param spilledBytes payload and metadata ever written to spill files
 * @param outstandingBytes live buffers and users' reservations: 0 once everything is closed
 */
public record MemoryUsage(
    long limitBytes,
    long usedBytes,
    long reservedBytes,
    long peakBytes,
    long spilledBytes,
    long outstandingBytes) {}

package dev.dovetail.buffer;

/**
 * Budget set aside for later allocations. Any thread may call it. Its owner closes it; buffers
 * allocated from it are owned, and closed, separately.
 */
public interface Reservation extends AutoCloseable {
  /** The bytes still set aside. */
  long size();

  /** How many more free bytes a refused request needed; 0 if it was granted. */
  long shortfall();

  /** How far past the budget the ledger stood once this was granted; 0 if it fitted. */
  long overbooked();

  /**
   * Turns {@link BufferResource#footprint} of {@code size} into a buffer, without waiting.
   *
   * @throws IllegalArgumentException if less than that is left; nothing changes
   */
  Buffer allocate(int size);

  /**
   * Gives part of the reservation back.
   *
   * @throws IllegalArgumentException if less than that is left; nothing changes
   */
  void release(long bytes);

  /** Gives back what is left. Closing again does nothing. */
  @Override
  void close();
}

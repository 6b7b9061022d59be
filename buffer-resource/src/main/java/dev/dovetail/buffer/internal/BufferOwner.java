package dev.dovetail.buffer.internal;

/** The query on whose behalf a resource hands out memory. Any thread may call it. */
public interface BufferOwner {
  /** Returns the account of all its memory. */
  Account account();

  /** Returns the account that the calling thread charges, or throws if the query is closed. */
  Account currentAccount();

  /** Throws if the query has ended, which stops its waits for memory. */
  void throwIfEnded();
}

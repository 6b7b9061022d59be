package dev.dovetail.buffer;

import java.io.IOException;

/**
 * A user's buffers that can move elsewhere when memory is short. Called on the spill thread, one
 * call at a time; a call already under way may outlast the closing of its registration.
 */
@FunctionalInterface
public interface Spillable {
  /**
   * Saves and closes buffers. It must not wait for memory, nor for a lock that is held by a thread
   * that does. What it throws is logged and counts as "not now"; a wait for memory that then runs
   * out has it as its cause.
   *
   * @return the bytes freed, which may be more or less than wanted; 0 means "not now"
   */
  long spill(long bytesWanted) throws IOException;
}

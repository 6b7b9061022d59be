package dev.dovetail.buffer;

/**
 * Memory could not be had. The message says what holds it, or what size would work. Any thread may
 * call it.
 */
public final class MemoryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MemoryException(String message) {
    super(message);
  }

  public MemoryException(String message, Throwable cause) {
    super(message, cause);
  }
}

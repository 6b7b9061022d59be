package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Messages for disk failures that name the cause. */
final class DiskErrors {
  private DiskErrors() {}

  static IOException explain(String what, IOException cause) {
    return new IOException(what + ": " + reason(cause), cause);
  }

  static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "the spill folder has vanished";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    String message = e.getMessage();
    if (message != null && message.contains("No space left")) {
      return "the disk is full (" + message + ")";
    }
    return message == null ? e.toString() : message;
  }

  static void warn(String what, IOException cause) {
    System.getLogger(DiskErrors.class.getName()).log(Level.WARNING, what + ": " + reason(cause));
  }
}

package dev.dovetail.cli.internal.input;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Formats an error as one line for the user. */
public final class ErrorText {
  private ErrorText() {}

  /** Prints one line, whatever line breaks or terminal codes the user's own text put in it. */
  public static void print(PrintWriter err, String text) {
    err.println(
        "dovetail: " + text.strip().replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?"));
    err.flush();
  }

  /** Says what happened, naming the exception's type only where its message would not do. */
  public static String describe(Throwable problem) {
    String message = problem.getMessage();
    if (problem instanceof UncheckedIOException wrapper
        && wrapper.getCause() != null
        && wrapper.getCause().toString().equals(message)) {
      return describe(wrapper.getCause());
    }
    if (problem instanceof NoSuchFileException missing && missing.getReason() == null) {
      return message + ": no such file or folder";
    }
    if (problem instanceof AccessDeniedException denied && denied.getReason() == null) {
      return message + ": permission denied";
    }
    if (problem instanceof FileAlreadyExistsException taken && taken.getReason() == null) {
      return message + " is in the way";
    }
    if (problem instanceof NotDirectoryException) {
      return message + " is not a folder";
    }
    if (problem instanceof InterruptedException) {
      return "interrupted";
    }
    if (problem instanceof OutOfMemoryError) {
      return "out of memory (" + message + "); DOVETAIL_JAVA_OPTS=-Xmx1g gives a larger heap";
    }
    boolean hasUsefulMessage =
        problem instanceof IOException
            || problem instanceof UncheckedIOException
            || problem instanceof IllegalArgumentException
            || problem instanceof IllegalStateException
            || problem.getClass().getName().startsWith("dev.dovetail.");
    return hasUsefulMessage && message != null ? message : problem.toString();
  }

  /** Prints the stack trace if {@code DOVETAIL_DEBUG} is set. */
  public static void traceIfAsked(Throwable problem) {
    if (!System.getenv().getOrDefault("DOVETAIL_DEBUG", "").isEmpty()) {
      problem.printStackTrace(System.err);
    }
  }
}

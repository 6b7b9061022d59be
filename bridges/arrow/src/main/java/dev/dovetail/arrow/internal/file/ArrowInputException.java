package dev.dovetail.arrow.internal.file;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The input is at fault, not the run. The message is complete. */
public final class ArrowInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  ArrowInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static ArrowInputException of(Path file, String problem) {
    return new ArrowInputException(file + " " + problem, null);
  }

  static ArrowInputException refused(Path file, IllegalArgumentException cause) {
    return new ArrowInputException(file + ": " + cause.getMessage(), cause);
  }

  /** Explains what went wrong in a part of a file. Flatbuffers fails with any kind of exception. */
  static ArrowInputException damaged(Path file, String part, Throwable cause) {
    if (cause instanceof ArrowInputException explained) {
      return explained;
    }
    boolean hasUsefulMessage =
        cause.getMessage() != null
            && (cause instanceof IllegalArgumentException
                || cause instanceof UnsupportedOperationException);
    String reason = hasUsefulMessage ? cause.getMessage() : "its metadata cannot be read";
    return new ArrowInputException(file + " is damaged in " + part + ": " + reason, cause);
  }
}

package dev.dovetail.cli.internal.input;

import dev.dovetail.arrow.internal.file.ArrowInputException;
import dev.dovetail.table.internal.row.TableException;
import org.jspecify.annotations.Nullable;

/**
 * The user's input or options cannot work. The command prints the message as one line and exits
 * with status 2. A rank may throw it in the middle of a run, which aborts the other ranks.
 */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The message names the cause and, where there is one, the file, the line and the remedy. */
  public BadInput(String message) {
    super(message);
  }

  /** The same, keeping the exception that showed the fault. */
  public BadInput(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Returns whether this is bad input, as the command or one of its readers reports it. */
  public static boolean matches(Throwable problem) {
    return problem instanceof BadInput
        || problem instanceof TableException
        || problem instanceof ArrowInputException;
  }
}

package dev.dovetail.engine.internal.loop;

import dev.dovetail.profile.Failure;
import org.jspecify.annotations.Nullable;

/** Converts between failures and the public exception that carries one. Any thread may call it. */
public interface FailureExceptions {
  RuntimeException create(Failure failure, @Nullable Throwable cause);

  /** Returns the failure that an exception carries, if it is one of these. */
  @Nullable Failure failureOf(Throwable thrown);
}

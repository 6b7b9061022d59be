package dev.dovetail.engine.internal.event;

import dev.dovetail.profile.Failure;

/** Hears what one query does on this rank, under the rules of {@link EngineListener}. */
public interface QueryListener {
  QueryListener NONE = new QueryListener() {};

  /** A rank has opened it, under its own number. For this rank it comes on the user's thread. */
  default void opened(int rank, int number, String traceContext) {}

  /** Some rank has opened a user's operation in it; returns where its further events go. */
  default OperationListener operationSeen(String name, OperationKind kind, int epoch) {
    return OperationListener.NONE;
  }

  /** It has failed, and not with the whole engine. */
  default void failed(Failure failure) {}
}

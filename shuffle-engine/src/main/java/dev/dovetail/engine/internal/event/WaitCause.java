package dev.dovetail.engine.internal.event;

/** Why a rank waited. It waits for its own memory and disk, and otherwise for a peer. */
public enum WaitCause {
  NOT_STARTED,
  NO_DATA,
  NO_CREDIT,
  SOCKET_FULL,
  MEMORY,
  DISK
}

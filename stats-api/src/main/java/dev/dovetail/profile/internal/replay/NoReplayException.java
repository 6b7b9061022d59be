package dev.dovetail.profile.internal.replay;

/** The traces do not tell how the run went. The message says why, as a clause after "because". */
public final class NoReplayException extends Exception {
  private static final long serialVersionUID = 1;

  public NoReplayException(String reason) {
    super(reason, null, false, false);
  }
}

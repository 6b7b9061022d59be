package dev.dovetail.profile.internal.replay;

/** The traces do not tell how the run went. The message says why, as a clause after "because". */
public final class UnknownException extends Exception {
  private static final long serialVersionUID = 1;

  public UnknownException(String reason) {
    super(reason, null, false, false);
  }
}

package dev.dovetail.profile.internal.replay;

/** What time on the critical path was used for. */
public enum Use {
  OWN_CODE("own code"),
  CONSUMERS("consumers"),
  TRANSFER("transfer"),
  GC("garbage collection"),
  PAUSED("paused"),
  NO_CORE("waiting for a core"),
  SPILL("memory and spill"),
  UNTRACED("untraced waits");

  private final String words;

  Use(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }
}

package dev.dovetail.engine.internal.channel;

import java.io.IOException;

/** A rank's channels, each of which may be of another kind, and the means to wait for them. */
public interface Network {
  /** Hears which channels may be worth a try. A false alarm is harmless. */
  interface Readiness {
    void ready(int peer, boolean readable, boolean writable);
  }

  Channel channel(int peer);

  /** Returns the name or address of a rank's host. Any thread may call it. */
  String host(int rank);

  /** Says whether a peer's bytes are of interest, as they are at first. */
  void wantRead(int peer, boolean wanted);

  /** Says whether room in a peer's channel is of interest. */
  void wantWrite(int peer, boolean wanted);

  /** Reports the channels that are ready, without waiting. */
  void poll(Readiness readiness) throws IOException;

  /** Sleeps until a channel is ready, {@link #wakeUp} is called, or the time is over. */
  void await(long nanos) throws IOException;

  /** Ends the present or next {@link #await}. Any thread may call it. */
  void wakeUp();

  void close();
}

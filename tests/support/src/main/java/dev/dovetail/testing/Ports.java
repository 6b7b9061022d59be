package dev.dovetail.testing;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Free loopback ports for servers that bind them later. They lie below the range from which the
 * kernel picks ports, so no connection or other server takes one meanwhile.
 */
public final class Ports {
  private static final int FIRST = 12_000;
  private static final int COUNT = 20_000;

  /** Builds that run side by side start far apart. */
  private static int next = (int) (ProcessHandle.current().pid() * 997 % COUNT);

  private Ports() {}

  public static int free() throws IOException {
    return free(1);
  }

  /** Returns the first of so many consecutive free ports. */
  public static synchronized int free(int consecutive) throws IOException {
    int found = 0;
    for (int tries = 0; tries < COUNT; tries++) {
      next = (next + 1) % COUNT;
      found = next > 0 && isFree(FIRST + next) ? found + 1 : 0;
      if (found == consecutive) {
        return FIRST + next - consecutive + 1;
      }
    }
    throw new BindException("no " + consecutive + " consecutive ports are free");
  }

  private static boolean isFree(int port) throws IOException {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return true;
    } catch (BindException taken) {
      return false;
    }
  }
}

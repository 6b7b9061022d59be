package dev.dovetail.engine.internal.channel.tcp;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Tells apart processes that do not share a loopback interface, without asking DNS. */
final class NetworkStack {
  private NetworkStack() {}

  /** Returns a word that is the same for all processes of one host and network namespace. */
  static String identify() {
    String identity;
    try {
      identity =
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
              + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
    } catch (IOException | UnsupportedOperationException notLinux) {
      identity = Objects.toString(System.getenv("HOSTNAME"), System.getenv("COMPUTERNAME"));
    }
    return Integer.toHexString(Objects.hashCode(identity));
  }
}

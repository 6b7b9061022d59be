package dev.dovetail.engine.internal.channel.tcp;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Chooses the addresses that a rank binds and advertises. Only a host name costs a DNS query. */
final class Addresses {
  private static final Pattern LITERAL = Pattern.compile("[0-9]+(\\.[0-9]+){3}|.*:.*");

  private Addresses() {}

  /** Resolves an address, the name of a network interface, or a host name. */
  static InetAddress toBind(String host) throws IOException {
    NetworkInterface device = isLiteral(host) ? null : NetworkInterface.getByName(host);
    if (device == null) {
      return resolve(host);
    }
    List<InetAddress> addresses = usable(Collections.list(device.getInetAddresses()));
    if (addresses.isEmpty()) {
      throw new IOException("that network interface has no address");
    }
    return addresses.get(0);
  }

  /** Returns the host that peers should dial to reach a socket bound to {@code bound}. */
  static String toAdvertise(InetAddress bound, Optional<String> chosen) throws IOException {
    if (chosen.isPresent()) {
      String host = chosen.get();
      if (isLiteral(host) && resolve(host).isAnyLocalAddress()) {
        throw new IOException(
            "cannot advertise " + host + ": give an address at which peers can reach this rank");
      }
      return host;
    }
    if (!bound.isAnyLocalAddress()) {
      return text(bound);
    }
    List<InetAddress> own = new ArrayList<>();
    for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (device.isUp() && !device.isLoopback()) {
        own.addAll(Collections.list(device.getInetAddresses()));
      }
    }
    return text(choose(usable(own), Addresses::ofHostName));
  }

  /** Picks the only address, or among several the one that the host's name stands for. */
  static InetAddress choose(List<InetAddress> own, Supplier<Optional<InetAddress>> ofHostName)
      throws IOException {
    if (own.size() <= 1) {
      return own.isEmpty() ? InetAddress.getLoopbackAddress() : own.get(0);
    }
    Optional<InetAddress> named = ofHostName.get().filter(own::contains);
    if (named.isEmpty()) {
      throw new IOException(
          "cannot tell which of "
              + own.stream().map(Addresses::text).toList()
              + " to advertise: set DOVETAIL_BIND_HOST to one of them or to its network interface,"
              + " or set DOVETAIL_ADVERTISED_HOST");
    }
    return named.get();
  }

  /** Takes a name's first address, when binding and when dialing alike. */
  static InetAddress resolve(String host) throws UnknownHostException {
    return InetAddress.getAllByName(host)[0];
  }

  static boolean isLoopback(String host) throws UnknownHostException {
    return host.equals("localhost") || (isLiteral(host) && resolve(host).isLoopbackAddress());
  }

  static ProtocolFamily family(InetAddress address) {
    return address instanceof Inet4Address
        ? StandardProtocolFamily.INET
        : StandardProtocolFamily.INET6;
  }

  private static boolean isLiteral(String host) {
    return LITERAL.matcher(host).matches();
  }

  /** Leaves out link-local addresses, and IPv6 where there is IPv4. */
  private static List<InetAddress> usable(List<InetAddress> all) {
    List<InetAddress> routed = all.stream().filter(one -> !one.isLinkLocalAddress()).toList();
    List<InetAddress> ipv4 = routed.stream().filter(one -> one instanceof Inet4Address).toList();
    return ipv4.isEmpty() ? routed : ipv4;
  }

  private static Optional<InetAddress> ofHostName() {
    try {
      return Optional.of(InetAddress.getLocalHost());
    } catch (UnknownHostException unnamed) {
      return Optional.empty();
    }
  }

  /** An IPv6 address's zone names a device of this host, and means nothing on another. */
  private static String text(InetAddress address) {
    return address.getHostAddress().replaceFirst("%.*", "");
  }
}

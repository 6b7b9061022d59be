package dev.dovetail.tests.integration.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.testing.Needs;
import dev.dovetail.tests.integration.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Test hosts: network namespaces around a bridge that lies in one more, the hub. None has a link or
 * a route to the machine's own network.
 */
final class Network {
  static final String HUB_ADDRESS = "10.77.0.254";
  static final String DEVICE = "net0";

  private static final Pattern PACKETS = Pattern.compile("packets (\\d+)");

  private final Path folder;
  private final String prefix = "dovetail-" + ProcessHandle.current().pid() + "-";
  private final List<String> namespaces = new ArrayList<>();

  Network(Path folder) {
    this.folder = folder;
  }

  void create(int hosts) throws IOException, InterruptedException {
    Needs.that(System.getProperty("user.name").equals("root"), "network namespaces need root");
    Needs.program("ip");
    Needs.program("nft");
    String hub = add("hub");
    ip(hub, "link add bridge0 type bridge");
    ip(hub, "address add " + HUB_ADDRESS + "/24 dev bridge0");
    ip(hub, "link set bridge0 up");
    for (int host = 0; host < hosts; host++) {
      String name = add(Integer.toString(host));
      ip(hub, "link add port" + host + " type veth peer name " + DEVICE + " netns " + name);
      ip(hub, "link set port" + host + " master bridge0 up");
      ip(name, "address add " + address(host) + "/24 dev " + DEVICE);
      ip(name, "link set " + DEVICE + " up");
    }
  }

  static String address(int host) {
    return "10.77.0." + (host + 1);
  }

  /** The words that put a command on a host. */
  List<String> on(int host) {
    return List.of("ip", "netns", "exec", prefix + host);
  }

  List<String> onHub() {
    return List.of("ip", "netns", "exec", prefix + "hub");
  }

  /** Makes a host lose a share of the packets that reach it. */
  void lose(int host, int percent) throws IOException, InterruptedException {
    filter(host, chain("input", "numgen random mod 100 < " + percent + " counter drop"));
  }

  /** Limits what a host sends to so many megabits a second. */
  void throttle(int host, int megabits) throws IOException, InterruptedException {
    String words =
        "qdisc add dev %s root tbf rate %dmbit burst 64kb latency 50ms".formatted(DEVICE, megabits);
    run(on(host), "tc", List.of(words.split(" ", -1)));
  }

  /** Makes all packets to and from a host vanish. */
  void cutOff(int host) throws IOException, InterruptedException {
    filter(host, chain("input", "counter drop") + chain("output", "counter drop"));
  }

  long packetsDropped(int host) throws IOException, InterruptedException {
    Matcher counter = PACKETS.matcher(run(on(host), "nft", "list", "ruleset"));
    return counter.results().mapToLong(found -> Long.parseLong(found.group(1))).sum();
  }

  void remove() throws IOException, InterruptedException {
    for (String namespace : namespaces) {
      run("ip", "netns", "delete", namespace);
    }
  }

  private String add(String name) throws IOException, InterruptedException {
    String namespace = prefix + name;
    run("ip", "netns", "add", namespace);
    namespaces.add(namespace);
    ip(namespace, "link set lo up");
    return namespace;
  }

  private static String chain(String hook, String rule) {
    return "chain %s { type filter hook %s priority 0; %s; }; ".formatted(hook, hook, rule);
  }

  private void filter(int host, String chains) throws IOException, InterruptedException {
    run(on(host), "nft", "table ip faults { " + chains + "}");
  }

  private void ip(String namespace, String words) throws IOException, InterruptedException {
    run("ip", "-n", namespace, List.of(words.split(" ", -1)));
  }

  private String run(Object... words) throws IOException, InterruptedException {
    Command.Ended ended = Command.of(folder, words).run();
    assertThat(ended.status()).as("%s: %s", List.of(words), ended.stderr()).isZero();
    return ended.stdout();
  }
}

package dev.dovetail.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real {@code redis-server} that keeps nothing on disk, for the length of a test. */
public final class RedisServer implements AutoCloseable {
  private final List<String> launcher;
  private final String host;
  private final int port;
  private final String password;
  private final Process process;

  private RedisServer(
      List<String> launcher, String host, int port, String password, String listening)
      throws IOException {
    this.launcher = launcher;
    this.host = host;
    this.port = port;
    this.password = password;
    process = command("redis-server", "-").start();
    try (Writer config = process.outputWriter(UTF_8)) {
      config.write("bind " + host + "\n" + listening + "\nsave \"\"\n");
      config.write("requirepass \"" + password + "\"\n");
    }
  }

  /** Starts a server on a free loopback port. An empty password means none. */
  public static RedisServer start(String password) throws IOException {
    return start(List.of(), "127.0.0.1", Ports.free(), password);
  }

  /** Starts a server that speaks only TLS, with the certificate and key of a PEM file. */
  public static RedisServer startWithTls(Path pem) throws IOException {
    int port = Ports.free();
    String listening =
        "port 0\ntls-port "
            + port
            + "\ntls-auth-clients no\ntls-cert-file "
            + pem
            + "\ntls-key-file "
            + pem;
    return whenReady(new RedisServer(List.of(), "127.0.0.1", port, "", listening));
  }

  /** Starts a server behind {@code launcher}, such as {@code ip netns exec NAME}. */
  public static RedisServer start(List<String> launcher, String host, int port, String password)
      throws IOException {
    return whenReady(new RedisServer(launcher, host, port, password, "port " + port));
  }

  private static RedisServer whenReady(RedisServer server) throws IOException {
    BufferedReader log = server.process.inputReader(UTF_8);
    StringBuilder seen = new StringBuilder();
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      if (line.contains("Ready to accept connections")) {
        return server;
      }
      seen.append(line).append('\n');
    }
    server.close();
    throw new IOException("redis-server did not start:\n" + seen);
  }

  /** Returns {@code HOST:PORT}. */
  public String address() {
    return host + ":" + port;
  }

  /** Runs one command through {@code redis-cli}, and returns the lines of its answer. */
  public List<String> call(String... words) throws IOException, InterruptedException {
    ProcessBuilder client = command("redis-cli", "-h", host, "-p", Integer.toString(port));
    client.command().addAll(List.of(words));
    if (!password.isEmpty()) {
      client.environment().put("REDISCLI_AUTH", password);
    }
    Process running = client.start();
    String answer = new String(running.getInputStream().readAllBytes(), UTF_8);
    if (running.waitFor() != 0) {
      throw new IOException("redis-cli failed: " + answer);
    }
    return answer.lines().filter(line -> !line.isEmpty()).toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private ProcessBuilder command(String program, String... arguments) {
    List<String> words = new ArrayList<>(launcher);
    words.add(Needs.program(program).toString());
    words.addAll(List.of(arguments));
    return new ProcessBuilder(words).redirectErrorStream(true);
  }
}

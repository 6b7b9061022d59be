package dev.dovetail.benchmarks.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.testing.Ports;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** {@code ./dovetail monitor} on a free port, with a heap of under 1 GiB. */
public final class MonitorProcess implements AutoCloseable {
  public final String address;
  private final Process process;

  public MonitorProcess() throws IOException {
    int port = Ports.free();
    address = "http://127.0.0.1:" + port;
    ProcessBuilder builder =
        new ProcessBuilder("./dovetail", "monitor", "--port", Integer.toString(port))
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("DOVETAIL_"));
    builder.environment().put("DOVETAIL_JAVA_OPTS", "-Xmx1000m");
    process = builder.start();
    var lines = process.inputReader(UTF_8);
    System.out.println(lines.readLine()); // it serves once it has said where
    Thread relay = new Thread(() -> lines.lines().forEach(System.out::println));
    relay.setDaemon(true);
    relay.start();
  }

  /** Asks for gzip, as a browser and Prometheus do, and returns what came. */
  public static byte[] fetch(String url) throws IOException {
    var request = URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    request.setRequestProperty("Accept-Encoding", "gzip");
    try (InputStream in = request.getInputStream()) {
      return in.readAllBytes();
    }
  }

  public static String text(byte[] fetched) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(fetched), 1 << 16)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Fetches the page each second as its script does, until the thread is interrupted. */
  public static Thread watch(String address) {
    Thread reader =
        new Thread(
            () -> {
              Pattern analysis = Pattern.compile("data-analysis=\"([0-9]+)");
              try {
                for (String have = "0"; ; Thread.sleep(1000)) {
                  have =
                      analysis
                          .matcher(text(fetch(address + "/?have=" + have)))
                          .results()
                          .map(found -> found.group(1))
                          .findFirst()
                          .orElse("0");
                }
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    reader.setDaemon(true);
    reader.start();
    return reader;
  }

  public String peakResident() throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith("VmHWM"))
        .findAny()
        .orElseThrow()
        .substring(6)
        .strip();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}

package dev.dovetail.prometheus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** A bare HTTP client for loopback, which shows exactly what the server sent. */
final class Http {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final String OPEN_METRICS = "Accept: application/openmetrics-text; version=1.0.0";

  final String head;
  final byte[] body;

  private Http(byte[] answer) {
    String whole = new String(answer, ISO_8859_1);
    int end = whole.indexOf("\r\n\r\n");
    assertThat(end).as("the end of the head in \"%s\"", whole).isPositive();
    head = whole.substring(0, end);
    body = Arrays.copyOfRange(answer, end + 4, answer.length);
  }

  static Http get(int port, String path, String... headers) throws IOException {
    StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.0\r\nHost: localhost\r\n");
    for (String header : headers) {
      request.append(header).append("\r\n");
    }
    return send(port, request + "\r\n");
  }

  static Http send(int port, String request) throws IOException {
    return send(connect(port), request);
  }

  static Http send(Socket socket, String request) throws IOException {
    try (socket) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new Http(socket.getInputStream().readAllBytes());
    }
  }

  static Socket connect(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout((int) PATIENCE.toMillis());
    return socket;
  }

  static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  }

  static List<String> scrape(PrometheusEndpoint endpoint) throws IOException {
    Http answer = get(endpoint.port(), "/metrics");
    assertThat(answer.status()).isEqualTo(200);
    return answer.text().lines().toList();
  }

  static List<Thread> threadsNamed(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(prefix))
        .toList();
  }

  int status() {
    return Integer.parseInt(head.substring(9, 12));
  }

  String text() {
    return new String(body, UTF_8);
  }

  JsonNode json() throws IOException {
    assertThat(head).contains(" 200 ").containsIgnoringCase("Content-Type: application/json");
    return new ObjectMapper().readTree(body);
  }
}

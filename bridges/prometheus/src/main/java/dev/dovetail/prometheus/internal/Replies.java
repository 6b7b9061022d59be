package dev.dovetail.prometheus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Sends the answer to a request, in the encoding that its client prefers. */
public final class Replies {
  /** The JDK copies each write through buffers of its size, so writes stay small. */
  private static final int PIECE_BYTES = 32 * 1024;

  public interface Body {
    void writeTo(Writer text) throws IOException;
  }

  private Replies() {}

  /** Renders the whole body first, so that a failure can still be answered with an error. */
  public static void ok(HttpExchange exchange, String contentType, Body body) throws IOException {
    var bytes = new ByteArrayOutputStream();
    write(exchange, bytes, body);
    setEncoding(exchange);
    send(exchange, HttpURLConnection.HTTP_OK, contentType, bytes.toByteArray());
  }

  /** Sends a body that may be too large to hold, while it is rendered. */
  public static void stream(HttpExchange exchange, String contentType, Body body)
      throws IOException {
    setEncoding(exchange);
    exchange.getResponseHeaders().set("Content-Type", contentType);
    boolean headersOnly = exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, headersOnly ? -1 : 0);
    if (!headersOnly) {
      write(exchange, exchange.getResponseBody(), body);
    }
  }

  private static void write(HttpExchange exchange, OutputStream to, Body body) throws IOException {
    try (Writer text =
        new UnlockedWriter(
            new OutputStreamWriter(wantsGzip(exchange) ? new FastGzip(to) : to, UTF_8))) {
      body.writeTo(text);
    }
  }

  private static void setEncoding(HttpExchange exchange) {
    if (wantsGzip(exchange)) {
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
    }
  }

  private static boolean wantsGzip(HttpExchange exchange) {
    return preference(exchange, "Accept-Encoding", "gzip") > 0;
  }

  /** Sends one line of plain text that says what went wrong. */
  public static void error(HttpExchange exchange, int status, String reason) throws IOException {
    send(exchange, status, "text/plain; charset=utf-8", (reason + "\n").getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, String contentType, byte[] body)
      throws IOException {
    // Closing with unread bytes resets the connection, which can destroy the reply.
    exchange.getRequestBody().close();
    exchange.getResponseHeaders().set("Content-Type", contentType);
    if (body.length == 0 || exchange.getRequestMethod().equals("HEAD")) {
      exchange.getResponseHeaders().set("Content-Length", Integer.toString(body.length));
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    exchange.sendResponseHeaders(status, body.length);
    OutputStream out = exchange.getResponseBody();
    for (int at = 0; at < body.length; at += PIECE_BYTES) {
      out.write(body, at, Math.min(PIECE_BYTES, body.length - at));
    }
    out.flush();
  }

  /**
   * Ends an exchange that has been answered. The server closes a finished connection on its one
   * dispatcher, where TLS's last write would block behind a body that the client does not read. A
   * failed one it closes on this thread, under the deadline.
   */
  public static void finish(HttpExchange exchange) throws IOException {
    if (exchange instanceof HttpsExchange) {
      throw new IOException("the reply is complete; close the connection");
    }
    exchange.close();
  }

  /** Returns the highest {@code q} with which a header such as Accept lists a value, or 0. */
  static double preference(HttpExchange exchange, String header, String value) {
    List<String> lines = exchange.getRequestHeaders().get(header);
    double highest = 0;
    for (String choice : (lines == null ? "" : String.join(",", lines)).split(",", -1)) {
      String[] parts = choice.split(";", -1);
      if (parts[0].strip().equalsIgnoreCase(value)) {
        highest = Math.max(highest, quality(parts));
      }
    }
    return highest;
  }

  private static double quality(String[] parts) {
    for (String part : parts) {
      String parameter = part.strip();
      if (parameter.regionMatches(true, 0, "q=", 0, 2)) {
        try {
          return Double.parseDouble(parameter.substring(2));
        } catch (NumberFormatException e) {
          return 0;
        }
      }
    }
    return 1;
  }

  /** The job's cores matter more than the last bytes of a scrape. */
  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream out) throws IOException {
      super(out, 8192);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}

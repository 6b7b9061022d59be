package dev.dovetail.prometheus.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The head of an HTTP/1 request, and who sent it. Header names are in lower case. */
public record Request(InetAddress client, String method, String path, Map<String, String> headers) {
  private static final int MAX_HEAD_BYTES = 16 * 1024;

  /** Returns the highest {@code q} with which a header such as Accept lists a value, or 0. */
  public double preference(String header, String value) {
    double highest = 0;
    for (String choice : headers.getOrDefault(header, "").split(",", -1)) {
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

  /**
   * Reads up to the blank line that ends the head.
   *
   * @throws ProtocolException if the bytes are not such a head, or too many
   */
  static Request read(InetAddress client, InputStream in) throws IOException {
    byte[] head = new byte[MAX_HEAD_BYTES];
    int size = 0;
    int lineEnds = 0;
    while (size < head.length) {
      int read = in.read(head, size, head.length - size);
      if (read < 0) {
        throw new EOFException();
      }
      for (int end = size + read; size < end; size++) {
        if (head[size] == '\n') {
          if (++lineEnds == 2) {
            return parse(client, new String(head, 0, size, ISO_8859_1));
          }
        } else if (head[size] != '\r') {
          lineEnds = 0;
        }
      }
    }
    throw new ProtocolException("the request's head is longer than " + MAX_HEAD_BYTES + " bytes");
  }

  private static Request parse(InetAddress client, String head) throws ProtocolException {
    String[] lines = head.split("\n", -1);
    String[] start = lines[0].strip().split(" ", -1);
    if (start.length != 3 || !start[2].startsWith("HTTP/1.")) {
      throw new ProtocolException("not an HTTP/1 request");
    }
    Map<String, String> headers = new HashMap<>();
    for (int i = 1; i < lines.length; i++) {
      int colon = lines[i].indexOf(':');
      if (colon > 0) {
        String name = lines[i].substring(0, colon).toLowerCase(Locale.ROOT);
        headers.merge(name, lines[i].substring(colon + 1).strip(), (a, b) -> a + "," + b);
      }
    }
    return new Request(client, start[0], path(start[1]), headers);
  }

  private static String path(String target) throws ProtocolException {
    int query = target.indexOf('?');
    try {
      String path = new URI(query < 0 ? target : target.substring(0, query)).getRawPath();
      return path == null || path.isEmpty() ? "/" : path;
    } catch (URISyntaxException e) {
      throw new ProtocolException("the request's path is malformed");
    }
  }
}

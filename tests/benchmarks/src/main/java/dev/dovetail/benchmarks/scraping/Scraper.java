package dev.dovetail.benchmarks.scraping;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;

/** Asks as Prometheus does and discards the answer, since parsing it is not the job's cost. */
record Scraper(int port, boolean gzip) {
  private static final String OK = "HTTP/1.1 200";

  /** Returns the bytes received. */
  long scrape() throws IOException {
    String request =
        "GET /metrics HTTP/1.1\r\nHost: localhost\r\nAccept: application/openmetrics-text\r\n"
            + (gzip ? "Accept-Encoding: gzip\r\n\r\n" : "\r\n");
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(request.getBytes(US_ASCII));
      String status = new String(socket.getInputStream().readNBytes(OK.length()), US_ASCII);
      if (!status.equals(OK)) {
        throw new IOException("the scrape failed: " + status);
      }
      return OK.length() + socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }
}

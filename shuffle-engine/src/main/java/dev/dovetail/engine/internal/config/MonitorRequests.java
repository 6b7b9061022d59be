package dev.dovetail.engine.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** How ranks and the command ask a monitor. */
public final class MonitorRequests {
  private static final int MAX_REASON_BYTES = 300;

  private MonitorRequests() {}

  /**
   * With a context of the job's own, the certificate alone identifies the monitor, as it does a
   * rank.
   */
  public static void useTls(HttpURLConnection request, @Nullable SSLContext tls) {
    if (tls != null && request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls.getSocketFactory());
      secure.setHostnameVerifier((host, session) -> true);
    }
  }

  /** Throws what the monitor has said, unless it answered with this status. */
  public static void expect(HttpURLConnection request, int status) throws IOException {
    if (request.getResponseCode() != status) {
      InputStream reason = request.getErrorStream();
      throw new IOException(
          "it answered "
              + request.getResponseCode()
              + (reason == null
                  ? ""
                  : ", " + new String(reason.readNBytes(MAX_REASON_BYTES), UTF_8).strip()));
    }
  }
}

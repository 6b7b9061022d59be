package dev.dovetail.prometheus;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The connection that simpleclient pushes over. It wraps the real one, since simpleclient would set
 * both its timeouts to ten seconds and read an error's body to any length.
 */
final class GatewayConnection extends HttpURLConnection {
  private static final int MAX_ERROR_BYTES = 300;

  private final HttpURLConnection real;
  private byte[] error = new byte[0];

  GatewayConnection(URL url, @Nullable String authorization, Duration timeout) throws IOException {
    super(url);
    real = (HttpURLConnection) url.openConnection();
    int timeoutMillis = Math.toIntExact(timeout.toMillis() + 1);
    real.setConnectTimeout(timeoutMillis);
    real.setReadTimeout(timeoutMillis);
    real.setInstanceFollowRedirects(false);
    real.setRequestProperty("Connection", "close");
    if (authorization != null) {
      real.setRequestProperty("Authorization", authorization);
    }
  }

  @Override
  public void connect() throws IOException {
    real.setRequestMethod(getRequestMethod());
    real.setRequestProperty("Content-Type", getRequestProperty("Content-Type"));
    real.setDoOutput(true);
    real.connect();
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return real.getOutputStream();
  }

  @Override
  public int getResponseCode() throws IOException {
    int status = real.getResponseCode();
    try (InputStream body = real.getErrorStream()) {
      error = body == null ? error : body.readNBytes(MAX_ERROR_BYTES);
    }
    return status;
  }

  @Override
  public InputStream getErrorStream() {
    return new ByteArrayInputStream(error);
  }

  @Override
  public void disconnect() {
    real.disconnect();
  }

  @Override
  public boolean usingProxy() {
    return real.usingProxy();
  }
}

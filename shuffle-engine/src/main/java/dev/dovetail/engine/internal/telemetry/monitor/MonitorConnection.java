package dev.dovetail.engine.internal.telemetry.monitor;

import dev.dovetail.engine.internal.config.MonitorRequests;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.live.UpdateCodec;
import dev.dovetail.profile.internal.live.UpdateProof;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Posts updates to a monitor, each over a connection of its own. Any thread may call it. */
public final class MonitorConnection {
  private static final int TIMEOUT_MILLIS = 5_000;

  final String address;
  private final UpdateProof proof;
  private final @Nullable SSLContext tls;

  /** Takes an address such as {@code http://host:9500}. */
  public MonitorConnection(String address, @Nullable String token, @Nullable SSLContext tls) {
    this.tls = tls;
    this.address = address;
    this.proof = new UpdateProof(token);
  }

  /** Returns the flags of the answer. */
  @SuppressWarnings("deprecation") // URI refuses the underscores that containers' names have.
  public int post(RankUpdate update) throws IOException {
    byte[] body = UpdateCodec.encode(update);
    var request =
        (HttpURLConnection) new URL(address + UpdateCodec.PATH).openConnection(Proxy.NO_PROXY);
    try {
      MonitorRequests.useTls(request, tls);
      request.setConnectTimeout(TIMEOUT_MILLIS);
      request.setReadTimeout(TIMEOUT_MILLIS);
      request.setInstanceFollowRedirects(false);
      request.setRequestProperty(UpdateProof.HEADER, proof.of(body));
      request.setRequestProperty("Content-Type", "application/octet-stream");
      request.setFixedLengthStreamingMode(body.length);
      request.setDoOutput(true);
      try (OutputStream out = request.getOutputStream()) {
        out.write(body);
      }
      MonitorRequests.expect(request, HttpURLConnection.HTTP_NO_CONTENT);
      return request.getHeaderFieldInt(UpdateCodec.WANTED_HEADER, 0);
    } finally {
      request.disconnect();
    }
  }
}

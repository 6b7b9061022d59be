package dev.dovetail.monitor;

import com.sun.net.httpserver.HttpExchange;
import dev.dovetail.profile.internal.live.RankUpdate;
import dev.dovetail.profile.internal.live.UpdateCodec;
import dev.dovetail.profile.internal.live.UpdateProof;
import dev.dovetail.profile.internal.text.Wording;
import dev.dovetail.prometheus.internal.Replies;
import java.io.IOException;
import java.net.HttpURLConnection;

/** Checks a rank's request, and hands its update to its job. */
final class UpdateIntake {
  private final Jobs jobs;
  private final UpdateProof proof;

  UpdateIntake(Jobs jobs, UpdateProof proof) {
    this.jobs = jobs;
    this.proof = proof;
  }

  void take(HttpExchange exchange) throws IOException {
    String header = exchange.getRequestHeaders().getFirst(UpdateProof.HEADER);
    String declared = exchange.getRequestHeaders().getFirst("Content-Length");
    long length = declared == null ? -1 : Long.parseLong(declared);
    if (header == null || !proof.admits(header, length)) {
      Replies.error(
          exchange,
          HttpURLConnection.HTTP_FORBIDDEN,
          "the rank's token is not the monitor's: see DOVETAIL_MONITOR_TOKEN");
      return;
    }
    if (length < 0 || length > UpdateCodec.MAX_BYTES) {
      Replies.error(
          exchange,
          HttpURLConnection.HTTP_ENTITY_TOO_LARGE,
          "an update needs a length, of at most " + Wording.bytes(UpdateCodec.MAX_BYTES));
      return;
    }
    byte[] body = exchange.getRequestBody().readAllBytes();
    try {
      if (!proof.matches(header, body)) {
        throw new IllegalArgumentException("the update is not the one that its proof is for");
      }
      RankUpdate update = UpdateCodec.decode(body);
      int wanted = jobs.of(update).accept(update);
      exchange.getResponseHeaders().set(UpdateCodec.WANTED_HEADER, Integer.toString(wanted));
      exchange.sendResponseHeaders(HttpURLConnection.HTTP_NO_CONTENT, -1);
    } catch (IllegalArgumentException e) {
      Replies.error(exchange, HttpURLConnection.HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
    }
  }
}

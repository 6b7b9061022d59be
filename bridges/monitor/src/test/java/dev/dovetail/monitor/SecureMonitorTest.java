package dev.dovetail.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.profile.internal.live.UpdateCodec;
import dev.dovetail.testing.Certificate;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureMonitorTest {
  @TempDir Path folder;

  @Test
  void ranksReportOverTlsAndOnlyWithACertificate() throws Exception {
    Certificate job = Certificate.create(folder, "job");
    SSLContext tls = job.trusting(job);
    SSLContext reader = Certificate.create(folder, "reader").trusting(job);
    HttpClient client = HttpClient.newBuilder().sslContext(reader).build();
    try (Monitor monitor = Monitor.builder().tls(tls).start();
        Watched ranks = new Watched(monitor.address(), 2, options -> options.tls(tls))) {
      assertThat(monitor.address()).startsWith("https://");
      ranks.shuffle("orders", 1000);
      HttpRequest.Builder scrape =
          HttpRequest.newBuilder(URI.create(monitor.address() + "/metrics"));
      Watched.eventually(
          () ->
              assertThat(client.send(scrape.build(), HttpResponse.BodyHandlers.ofString()).body())
                  .containsPattern("dovetail_shuffle_payload_send.*rank=\"1\""));

      var post =
          client.send(
              scrape
                  .uri(URI.create(monitor.address() + UpdateCodec.PATH))
                  .POST(HttpRequest.BodyPublishers.noBody())
                  .build(),
              HttpResponse.BodyHandlers.ofString());
      assertThat(post.statusCode()).isEqualTo(403);
      assertThat(post.body()).contains("must show a certificate");
    }
  }
}

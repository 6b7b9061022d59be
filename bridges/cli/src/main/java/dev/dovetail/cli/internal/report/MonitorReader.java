package dev.dovetail.cli.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dovetail.cli.internal.input.BadInput;
import dev.dovetail.cli.internal.input.ErrorText;
import dev.dovetail.cli.internal.launch.HostedMonitor;
import dev.dovetail.engine.internal.config.MonitorRequests;
import dev.dovetail.engine.internal.config.TlsStores;
import dev.dovetail.json.RunDocument;
import dev.dovetail.profile.RunReport;
import dev.dovetail.profile.internal.text.Wording;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Reads one job of a monitor. */
final class MonitorReader {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 90_000;
  private static final Pattern FORM =
      Pattern.compile("(https?://[^?#]+?)(?:/|/job|/report)?(\\?[^#]*)?(?:#.*)?");

  private final String base;
  private final String query;
  private final @Nullable SSLContext tls = HostedMonitor.tlsOfEnvironment(TlsStores::loadForReader);

  private MonitorReader(String base, String query) {
    this.base = base;
    this.query = query;
  }

  /** Returns a reader if the text is a URL: of the monitor, or of a job's page. */
  static Optional<MonitorReader> of(String source) {
    Matcher parts = FORM.matcher(source);
    return parts.matches()
        ? Optional.of(
            new MonitorReader(
                parts.group(1), Objects.requireNonNullElse(parts.group(2), "").replace(" ", "%20")))
        : Optional.empty();
  }

  /** Returns the page as text, with nothing in it that a terminal would act on. */
  String text() {
    try (InputStream in = open("/report")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(Wording::printable)
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  RunReport run() throws IOException {
    Path document = Files.createTempFile("dovetail-", ".json");
    try (InputStream in = open("/job");
        OutputStream out = Files.newOutputStream(document)) {
      in.transferTo(out);
      return RunDocument.read(document);
    } catch (IOException e) {
      throw unreadable(e);
    } finally {
      Files.delete(document);
    }
  }

  @SuppressWarnings("deprecation") // URI refuses the underscores that containers' names have.
  private InputStream open(String path) throws IOException {
    var request = (HttpURLConnection) new URL(base + path + query).openConnection();
    request.setConnectTimeout(CONNECT_MILLIS);
    request.setReadTimeout(READ_MILLIS);
    MonitorRequests.useTls(request, tls);
    MonitorRequests.expect(request, HttpURLConnection.HTTP_OK);
    return request.getInputStream();
  }

  private BadInput unreadable(Exception e) {
    return new BadInput("cannot read a monitor at " + base + ": " + ErrorText.describe(e), e);
  }
}

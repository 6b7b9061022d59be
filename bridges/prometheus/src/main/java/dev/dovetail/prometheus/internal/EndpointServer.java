package dev.dovetail.prometheus.internal;

import com.sun.net.httpserver.Authenticator;
import com.sun.net.httpserver.Filter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** The JDK's HTTP server, with daemon threads and one request a connection. */
public final class EndpointServer {
  private static final int BACKLOG = 1024;

  /** The address that was bound. */
  public final InetSocketAddress address;

  private final HttpServer server;
  private final RequestThreads threads;

  public EndpointServer(
      InetSocketAddress requested, @Nullable SSLContext tls, Duration timeout, int maxConnections)
      throws IOException {
    server = tls == null ? HttpServer.create(requested, BACKLOG) : https(requested, tls);
    address = server.getAddress();
    threads = new RequestThreads("dovetail-metrics-" + address.getPort(), timeout, maxConnections);
  }

  private static HttpServer https(InetSocketAddress address, SSLContext tls) throws IOException {
    HttpsConfigurator configurator = new HttpsConfigurator(tls);
    HttpsServer server = HttpsServer.create(address, BACKLOG);
    server.setHttpsConfigurator(configurator);
    return server;
  }

  /** Before it starts: has TLS clients show a certificate if they have one. */
  public void askForCertificates() {
    if (server instanceof HttpsServer secure) {
      SSLContext tls = secure.getHttpsConfigurator().getSSLContext();
      secure.setHttpsConfigurator(
          new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters client) {
              SSLParameters parameters = tls.getDefaultSSLParameters();
              parameters.setWantClientAuth(true);
              client.setSSLParameters(parameters);
            }
          });
    }
  }

  public void start(HttpHandler handler, @Nullable Authenticator authenticator) {
    HttpContext context = server.createContext("/", handler);
    context.setAuthenticator(authenticator);
    // A filter runs before the authenticator, so that its refusals get the headers too.
    context.getFilters().add(Filter.beforeHandler("headers", EndpointServer::setHeaders));
    server.setExecutor(threads);
    // The server's dispatcher is a daemon only if the thread that starts it is one.
    CompletableFuture.runAsync(
            server::start, work -> RequestThreads.daemon(work, "dovetail-start").start())
        .join();
  }

  private static void setHeaders(HttpExchange exchange) {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Allow", "GET, HEAD");
    headers.set("Cache-Control", "no-store");
    headers.set("X-Content-Type-Options", "nosniff");
    // A connection that is kept alive has no thread, and so would escape the limits.
    headers.set("Connection", "close");
  }

  /** Frees the port, drops all connections and waits for the threads to end. */
  public void close() {
    // A caller that is being cancelled still needs the port back.
    boolean interrupted = Thread.interrupted();
    try {
      // First, because stopping the server would wait for a blocked TLS write.
      threads.close();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    server.stop(0);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Says in a few words why the constructor threw. */
  public static String whyNotBound(IOException e, int port) {
    String message = String.valueOf(e.getMessage());
    if (e instanceof UnknownHostException) {
      return "the host is unknown";
    }
    return message.contains("in use") ? "port " + port + " is in use; choose another" : message;
  }
}

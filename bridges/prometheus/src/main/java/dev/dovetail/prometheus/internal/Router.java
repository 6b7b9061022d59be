package dev.dovetail.prometheus.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;

/** Answers a request by its path, and any fault of its own with an error. */
public abstract class Router implements HttpHandler {
  private static final System.Logger LOG = System.getLogger(Router.class.getName());

  @Override
  public final void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getRawPath();
    try {
      if (accepts(exchange.getRequestMethod(), path)) {
        route(path, exchange);
      } else {
        Replies.error(exchange, HttpURLConnection.HTTP_BAD_METHOD, "only GET and HEAD are served");
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException("the request was dropped");
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "cannot answer " + path, e);
      Replies.error(
          exchange, HttpURLConnection.HTTP_INTERNAL_ERROR, "cannot answer " + path + ": " + e);
    }
    Replies.finish(exchange);
  }

  protected boolean accepts(String method, String path) {
    return method.equals("GET") || method.equals("HEAD");
  }

  protected abstract void route(String path, HttpExchange exchange)
      throws IOException, InterruptedException;
}

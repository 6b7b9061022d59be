package dev.dovetail.prometheus.internal.http;

import dev.dovetail.prometheus.internal.http.Reply.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.net.Socket;

/** One client, one request, one reply. Any thread may drop it, which ends its blocked I/O. */
final class Connection {
  private static final System.Logger LOG = System.getLogger(Connection.class.getName());

  private final Socket socket;
  private final long deadlineNanos;

  Connection(Socket socket, long deadlineNanos) {
    this.socket = socket;
    this.deadlineNanos = deadlineNanos;
  }

  long nanosLeft() {
    return deadlineNanos - System.nanoTime();
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  void serve(Handler handler) {
    try (socket) {
      socket.setTcpNoDelay(true);
      answer(handler);
      socket.shutdownOutput();
      // Closing with unread bytes resets the connection, which can destroy the reply.
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "a metrics client left, or was dropped", e);
    }
  }

  void drop() {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "closing a metrics connection failed", e);
    }
  }

  private void answer(Handler handler) throws IOException {
    OutputStream out = socket.getOutputStream();
    Request request;
    try {
      request = Request.read(socket.getInetAddress(), socket.getInputStream());
    } catch (ProtocolException e) {
      new Reply(out, false, false).refuse(Status.BAD_REQUEST, String.valueOf(e.getMessage()));
      return;
    }
    boolean headOnly = request.method().equals("HEAD");
    Reply reply = new Reply(out, request.preference("accept-encoding", "gzip") > 0, headOnly);
    if (!headOnly && !request.method().equals("GET")) {
      reply.refuse(Status.METHOD_NOT_ALLOWED, "only GET and HEAD are served");
      return;
    }
    try {
      handler.handle(request, reply);
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "cannot answer " + request.path(), e);
      reply.refuse(Status.SERVER_ERROR, "cannot answer " + request.path() + ": " + e);
    }
  }
}

package io.coxswain.bus.bridge;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.ListenAddress;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the protocol of the Vert.x TCP event-bus bridge. The bus's event loop owns it.
 *
 * <p>Vert.x's own server is not used, because it buffers without limit in both directions, so that
 * one client could exhaust the operator's memory. It also does not reply to a malformed frame.
 */
public final class BridgeServer {
  private static final Logger LOG = LoggerFactory.getLogger(BridgeServer.class);
  private static final int MAX_CLIENTS = 64;

  /** Answers a request, or fails with a {@link io.vertx.core.eventbus.ReplyException}. */
  @FunctionalInterface
  public interface RequestHandler {
    /**
     * Completes with the body of the reply.
     *
     * @param abandoned completes if the client disconnects before it gets the reply
     */
    Future<JsonObject> handle(BusAddress address, @Nullable Object body, Future<Void> abandoned);
  }

  private final ThreadOwner owner = new ThreadOwner();
  private final RequestHandler requestHandler;
  private final Set<BridgeConnection> clients = new HashSet<>();

  public BridgeServer(RequestHandler requestHandler) {
    this.requestHandler = requestHandler;
  }

  /** Completes with the port that was bound. */
  public Future<Integer> listen(
      Vertx vertx, ListenAddress endpoint, Optional<TlsIdentity> identity) {
    NetServerOptions options = new NetServerOptions().setTcpKeepAlive(true);
    identity.ifPresent(
        tls ->
            options
                .setSsl(true)
                .setClientAuth(ClientAuth.REQUIRED)
                .setKeyCertOptions(tls.keyCertOptions())
                .setTrustOptions(tls.trustOptions()));
    return vertx
        .createNetServer(options)
        .connectHandler(this::accept)
        .exceptionHandler(cause -> LOG.debug("Refused a bridge client: {}", cause.toString()))
        .listen(endpoint.port(), endpoint.address())
        .map(server -> server.actualPort())
        .onSuccess(
            port ->
                LOG.info("Listening for bridge clients on {} port {}", endpoint.address(), port));
  }

  public void publish(JsonObject event) {
    assert owner.isCurrent();
    Buffer frame = BridgeFrameCodec.message(BusAddress.EVENTS.address(), event, false);
    clients.stream()
        .filter(BridgeConnection::isSubscribed)
        .toList()
        .forEach(client -> client.write(frame));
  }

  private void accept(NetSocket socket) {
    assert owner.isCurrent();
    socket.exceptionHandler(cause -> socket.close());
    if (clients.size() == MAX_CLIENTS) {
      socket.end(BridgeFrameCodec.error("too_many_clients"));
      return;
    }
    BridgeConnection client = new BridgeConnection(socket, requestHandler);
    clients.add(client);
    socket.closeHandler(
        unused -> {
          clients.remove(client);
          client.onClosed();
        });
    socket.handler(new BridgeFrameCodec(client::receive, client::sendError));
  }
}

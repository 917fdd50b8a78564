package io.coxswain.bus.bridge;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.kube.NettyChannels;
import io.coxswain.kube.ThreadOwner;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.NetSocket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles the frames of one bridge client. The client may subscribe to events and send requests,
 * and nothing else. The bus's event loop owns it.
 */
final class BridgeConnection {
  private static final Logger LOG = LoggerFactory.getLogger(BridgeConnection.class);
  private static final int MAX_BACKLOG_BYTES = 2 << 20;
  private static final int MAX_OPEN_REQUESTS = 1000;
  private static final int MAX_REPLY_ADDRESS_LENGTH = 256;

  private final ThreadOwner owner = new ThreadOwner();
  private final NetSocket socket;
  private final BridgeServer.RequestHandler requestHandler;
  private boolean subscribed;
  private boolean disconnected;
  private long backlogBytes;

  /** One promise for each request that has no reply yet. Completing it cancels the request. */
  private final Set<Promise<Void>> openRequests = new HashSet<>();

  BridgeConnection(NetSocket socket, BridgeServer.RequestHandler requestHandler) {
    this.socket = socket;
    this.requestHandler = requestHandler;
  }

  boolean isSubscribed() {
    return subscribed;
  }

  void receive(JsonObject frame) {
    assert owner.isCurrent();
    String type = text(frame, "type");
    String address = text(frame, "address");
    if (type.equals("ping")) {
      write(BridgeFrameCodec.frame(JsonObject.of("type", "pong")));
    } else if (!List.of("send", "publish", "register", "unregister").contains(type)) {
      sendError("unknown_type");
    } else if (address.isEmpty()) {
      sendError("missing_address");
    } else if (type.equals("send")) {
      BusAddress.REQUESTS.stream()
          .filter(known -> known.address().equals(address))
          .findFirst()
          .ifPresentOrElse(known -> request(known, frame), () -> sendError("access_denied"));
    } else if (type.equals("publish") || !address.equals(BusAddress.EVENTS.address())) {
      sendError("access_denied");
    } else if (type.equals("unregister") && !subscribed) {
      sendError("unknown_address");
    } else {
      subscribed = type.equals("register");
    }
  }

  /**
   * Cancels the client's wait requests. They would otherwise count against the limit that all
   * clients share for up to an hour.
   */
  void onClosed() {
    assert owner.isCurrent();
    disconnected = true;
    List.copyOf(openRequests).forEach(Promise::tryComplete);
  }

  void sendError(String error) {
    write(BridgeFrameCodec.error(error));
  }

  /**
   * A client that falls too far behind is disconnected, so that it knows that it has missed events.
   */
  void write(Buffer frame) {
    assert owner.isCurrent();
    if (disconnected) {
      return;
    }
    if (backlogBytes > MAX_BACKLOG_BYTES) {
      LOG.warn("Dropping the bridge client {}, which does not keep up", socket.remoteAddress());
      disconnected = true;
      NettyChannels.closeNow(socket);
      return;
    }
    int bytes = frame.length();
    backlogBytes += bytes;
    socket.write(frame).onComplete(outcome -> backlogBytes -= bytes);
  }

  private void request(BusAddress address, JsonObject frame) {
    String replyAddress = text(frame, "replyAddress");
    if (replyAddress.isEmpty() || replyAddress.length() > MAX_REPLY_ADDRESS_LENGTH) {
      sendError("invalid_reply_address");
      return;
    }
    Promise<Void> abandoned = Promise.promise();
    openRequests.add(abandoned);
    Future<JsonObject> result =
        openRequests.size() > MAX_OPEN_REQUESTS || disconnected
            ? Future.failedFuture(
                Failure.UNAVAILABLE.because(MAX_OPEN_REQUESTS + " requests are open already"))
            : requestHandler.handle(address, frame.getValue("body"), abandoned.future());
    result
        .map(reply -> BridgeFrameCodec.message(replyAddress, reply, true))
        .otherwise(
            cause ->
                BridgeFrameCodec.failure(address.address(), replyAddress, (ReplyException) cause))
        .onSuccess(
            reply -> {
              openRequests.remove(abandoned);
              write(reply);
            });
  }

  private static String text(JsonObject frame, String field) {
    return frame.getValue(field) instanceof String text ? text : "";
  }
}

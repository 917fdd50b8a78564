package io.coxswain.bus.bridge;

import io.coxswain.bus.BusAddress;
import io.coxswain.bus.BusAddress.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.NetSocket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to the bridge. It may follow the events and send requests, and nothing else. */
final class BridgeConnection {
  private static final Logger LOG = LoggerFactory.getLogger(BridgeConnection.class);
  private static final int LARGEST_BACKLOG_BYTES = 2 << 20;
  private static final int MOST_OPEN_REQUESTS = 1000;
  private static final int LONGEST_REPLY_ADDRESS = 256;

  private final NetSocket socket;
  private final BridgeServer.Answers answers;
  private boolean subscribed;
  private boolean dropped;
  private long backlog;

  /** One for each request that has no answer yet. Completing it abandons the request. */
  private final Set<Promise<Void>> openRequests = new HashSet<>();

  BridgeConnection(NetSocket socket, BridgeServer.Answers answers) {
    this.socket = socket;
    this.answers = answers;
  }

  boolean isSubscribed() {
    return subscribed;
  }

  void receive(JsonObject frame) {
    String type = text(frame, "type");
    String address = text(frame, "address");
    if (type.equals("ping")) {
      write(BridgeFrameCodec.frame(JsonObject.of("type", "pong")));
    } else if (!List.of("send", "publish", "register", "unregister").contains(type)) {
      refuse("unknown_type");
    } else if (address.isEmpty()) {
      refuse("missing_address");
    } else if (type.equals("send")) {
      BusAddress.REQUESTS.stream()
          .filter(known -> known.address().equals(address))
          .findFirst()
          .ifPresentOrElse(known -> request(known, frame), () -> refuse("access_denied"));
    } else if (type.equals("publish") || !address.equals(BusAddress.EVENTS.address())) {
      refuse("access_denied");
    } else if (type.equals("unregister") && !subscribed) {
      refuse("unknown_address");
    } else {
      subscribed = type.equals("register");
    }
  }

  /** Ends the client's waits, which would otherwise take other clients' room for up to an hour. */
  void closed() {
    dropped = true;
    List.copyOf(openRequests).forEach(Promise::tryComplete);
  }

  void refuse(String error) {
    write(BridgeFrameCodec.error(error));
  }

  /** A client that falls behind loses its connection, which tells it that it has missed events. */
  void write(Buffer frame) {
    if (dropped) {
      return;
    }
    if (backlog > LARGEST_BACKLOG_BYTES) {
      LOG.warn("Dropping the bridge client {}, which does not keep up", socket.remoteAddress());
      dropped = true;
      // Vert.x's own close waits until the client has read all that was written, which may be
      // never.
      var unused = ((NetSocketInternal) socket).channelHandlerContext().close();
      return;
    }
    int bytes = frame.length();
    backlog += bytes;
    socket.write(frame).onComplete(outcome -> backlog -= bytes);
  }

  private void request(BusAddress address, JsonObject frame) {
    String replyAddress = text(frame, "replyAddress");
    if (replyAddress.isEmpty() || replyAddress.length() > LONGEST_REPLY_ADDRESS) {
      refuse("invalid_reply_address");
      return;
    }
    Promise<Void> abandoned = Promise.promise();
    openRequests.add(abandoned);
    Future<JsonObject> answer =
        openRequests.size() > MOST_OPEN_REQUESTS || dropped
            ? Future.failedFuture(
                Failure.UNAVAILABLE.because(MOST_OPEN_REQUESTS + " requests are open already"))
            : answers.to(address, frame.getValue("body"), abandoned.future());
    answer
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

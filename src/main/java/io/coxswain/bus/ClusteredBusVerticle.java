package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.MessageProducer;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Publishes lifecycle events to the clustered event bus, and receives its requests. It runs on the
 * bus's own Vert.x instance.
 */
final class ClusteredBusVerticle extends VerticleBase {
  /** How long a subscriber that does not read can delay the next event. */
  private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(1);

  private final BusRequestHandler requestHandler;
  private final BoundedQueue<LifecycleEvent> events;

  ClusteredBusVerticle(BusRequestHandler requestHandler, BoundedQueue<LifecycleEvent> events) {
    this.requestHandler = requestHandler;
    this.events = events;
  }

  @Override
  public Future<?> start() {
    MessageProducer<JsonObject> publisher = vertx.eventBus().publisher(BusAddress.EVENTS.address());
    events.deliverTo(
        context,
        event ->
            publisher
                .write(event.toJson())
                .timeout(WRITE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    return Future.all(
        BusAddress.REQUESTS.stream()
            .map(
                address ->
                    vertx
                        .eventBus()
                        .consumer(address.address(), message -> onRequest(address, message))
                        .completion())
            .toList());
  }

  private void onRequest(BusAddress address, Message<Object> message) {
    if (message.replyAddress() == null) {
      return;
    }
    Future.succeededFuture(message)
        .map(Message::body) // The body is decoded here, which can fail.
        .recover(
            cause ->
                Future.failedFuture(Failure.MALFORMED.because("the body must be a JSON object")))
        // The clustered bus does not report that a sender has gone, so a wait is never abandoned
        // and lasts until its timeout.
        .compose(
            body -> requestHandler.handle(context, address, body, Promise.<Void>promise().future()))
        .onSuccess(message::reply)
        .onFailure(
            cause -> message.fail(((ReplyException) cause).failureCode(), cause.getMessage()));
  }
}

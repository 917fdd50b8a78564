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

/** Publishes events and takes requests, on the clustered Vert.x. */
final class ClusteredBusVerticle extends VerticleBase {
  /** How long the next event waits for a write that no subscriber takes. */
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
            publisher.write(event.json()).timeout(WRITE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    return Future.all(
        BusAddress.REQUESTS.stream()
            .map(
                address ->
                    vertx
                        .eventBus()
                        .consumer(address.address(), message -> answer(address, message))
                        .completion())
            .toList());
  }

  private void answer(BusAddress address, Message<Object> message) {
    if (message.replyAddress() == null) {
      return;
    }
    Future.succeededFuture(message)
        .map(Message::body) // decoded only now
        .recover(
            cause ->
                Future.failedFuture(Failure.MALFORMED.because("the body must be a JSON object")))
        // The bus does not tell when a sender leaves, so its wait lasts until its timeout.
        .compose(
            body -> requestHandler.ask(context, address, body, Promise.<Void>promise().future()))
        .onSuccess(message::reply)
        .onFailure(
            cause -> message.fail(((ReplyException) cause).failureCode(), cause.getMessage()));
  }
}

package io.coxswain.bus;

import io.coxswain.bus.bridge.BridgeOptions;
import io.coxswain.bus.bridge.BridgeServer;
import io.coxswain.bus.hazelcast.ClusterOptions;
import io.coxswain.bus.hazelcast.HazelcastMember;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.Operator;
import io.coxswain.operator.history.HistoryRecorder;
import io.coxswain.text.MessageText;
import io.coxswain.tls.TlsIdentity;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the clustered event bus and the TCP bridge, and feeds them lifecycle events.
 *
 * <p>Both run on a second Vert.x instance, which shares only bounded queues with the operator's. A
 * message from outside therefore cannot reach an internal address, and a stalled peer cannot hold
 * up the operator. This verticle itself runs on the operator's event loop.
 */
public final class PublicBusVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(PublicBusVerticle.class);
  private static final int MAX_QUEUED_EVENTS = 10_000;
  private static final Duration DROP_WARNING_INTERVAL = Duration.ofSeconds(30);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(5);
  private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

  private final Operator operator;
  private final ApiClient api;
  private final RetentionPolicy retention;
  private final Optional<ClusterOptions> cluster;
  private final Optional<BridgeOptions> bridge;
  private final BoundedQueue<LifecycleEvent> toCluster = new BoundedQueue<>(MAX_QUEUED_EVENTS);
  private final BoundedQueue<LifecycleEvent> toBridge = new BoundedQueue<>(MAX_QUEUED_EVENTS);
  private final Promise<Void> checked = Promise.promise();

  /**
   * Completes once the second Vert.x is serving. It is cancelled if the verticle stops before then.
   */
  private final CompletableFuture<Vertx> busVertx = new CompletableFuture<>();

  private Runnable failWaiters = () -> {};
  private int droppedEvents;

  public PublicBusVerticle(
      Operator operator,
      ApiClient api,
      RetentionPolicy retention,
      Optional<ClusterOptions> cluster,
      Optional<BridgeOptions> bridge) {
    this.operator = operator;
    this.api = api;
    this.retention = retention;
    this.cluster = cluster;
    this.bridge = bridge;
  }

  /**
   * Completes once the ports and TLS keys have been found usable, or fails with a {@link
   * StartupException}. It does not wait to join the cluster, because other members can delay that
   * indefinitely.
   */
  public Future<Void> checked() {
    return checked.future();
  }

  @Override
  public Future<?> start() {
    BusRequestHandler requestHandler =
        new BusRequestHandler(
            context,
            operator.cache(),
            operator::isServing,
            retention,
            operator.recorder().map(HistoryRecorder::history),
            JobCompletionWaiters.DEFAULT_MAX_WAITERS);
    failWaiters = requestHandler::failWaiters;
    ResourceEventBus.subscribeToJobChanges(
        vertx, change -> LifecycleEvent.of(change).forEach(this::publish));
    vertx.setPeriodic(DROP_WARNING_INTERVAL.toMillis(), unused -> logDroppedEvents());
    Thread opener = new Thread(() -> open(requestHandler), "bus-opener");
    opener.setDaemon(true);
    operator.ready().onSuccess(unused -> opener.start()).onFailure(checked::tryFail);
    return Future.succeededFuture();
  }

  /**
   * Flushes the queued events and leaves the cluster. Both have timeouts, in case a member is
   * frozen.
   */
  @Override
  public Future<?> stop() {
    failWaiters.run();
    checked.tryFail(new StartupException("stopped before it was ready"));
    if (busVertx.cancel(false)) {
      return Future.succeededFuture();
    }
    return waitAtMost(FLUSH_TIMEOUT, Future.join(toCluster.idle(), toBridge.idle()))
        .compose(unused -> waitAtMost(LEAVE_TIMEOUT, busVertx.join().close()));
  }

  /**
   * In the cluster, only the replica that owns the job publishes, so that members get each event
   * once. A bridge client is connected to a single replica, so it is sent the events of all jobs.
   */
  private void publish(LifecycleEvent event) {
    if (cluster.isPresent() && operator.owns(event.job().id().key()) && !toCluster.offer(event)) {
      droppedEvents++;
    }
    if (bridge.isPresent() && !toBridge.offer(event)) {
      droppedEvents++;
    }
  }

  private void logDroppedEvents() {
    if (droppedEvents > 0) {
      LOG.warn(
          "The event bus does not keep up: dropped {}", MessageText.count(droppedEvents, "event"));
      droppedEvents = 0;
    }
  }

  /**
   * Runs on a dedicated thread, because reading files, generating keys and loading Hazelcast all
   * block.
   */
  private void open(BusRequestHandler requestHandler) {
    while (!busVertx.isDone()) {
      try {
        openOnce(requestHandler);
      } catch (RuntimeException e) {
        if (e instanceof StartupException && checked.tryFail(e)) {
          return;
        }
        LOG.warn("Cannot open the event bus yet: {}", e.getMessage());
        LockSupport.parkNanos(RETRY_DELAY.toNanos());
      }
    }
  }

  private void openOnce(BusRequestHandler requestHandler) {
    cluster.ifPresent(
        options -> {
          options.messages().requireFree("bus.host or bus.port");
          options.membership().requireFree("bus.host or bus.membership-port");
        });
    bridge.ifPresent(options -> options.endpoint().requireFree("bridge.host or bridge.port"));
    Optional<TlsIdentity> bridgeIdentity =
        bridge.flatMap(BridgeOptions::tlsDirectory).map(this::readIdentity);
    Optional<TlsIdentity> memberIdentity = cluster.flatMap(this::identityOf);
    checked.tryComplete();

    // Hazelcast's calls block. With several workers, a call to a frozen member does not delay calls
    // to the others.
    VertxOptions vertxOptions = Operator.vertxOptions().setWorkerPoolSize(8);
    Vertx opened =
        cluster
            .map(options -> join(HazelcastMember.join(vertxOptions, options, memberIdentity)))
            .orElseGet(() -> Vertx.vertx(vertxOptions));
    try {
      bridge.ifPresent(
          options ->
              join(
                  opened.deployVerticle(
                      loop -> startBridge(loop, requestHandler, options, bridgeIdentity))));
      if (cluster.isPresent()) {
        join(opened.deployVerticle(new ClusteredBusVerticle(requestHandler, toCluster)));
        LOG.info("Answering on the event bus");
      }
      busVertx.complete(opened);
    } finally {
      if (!busVertx.isDone() || busVertx.isCancelled()) {
        opened.close();
      }
    }
  }

  private Future<?> startBridge(
      Context loop,
      BusRequestHandler requestHandler,
      BridgeOptions options,
      Optional<TlsIdentity> identity) {
    BridgeServer server =
        new BridgeServer(
            (address, body, abandoned) -> requestHandler.handle(loop, address, body, abandoned));
    toBridge.deliverTo(
        loop,
        event -> {
          server.publish(event.toJson());
          return Future.succeededFuture();
        });
    return server.listen(loop.owner(), options.endpoint(), identity);
  }

  private Optional<TlsIdentity> identityOf(ClusterOptions options) {
    return options
        .tlsDirectory()
        .map(this::readIdentity)
        .or(
            () ->
                options
                    .tlsSecret()
                    .map(secret -> secret.obtain(this::sendAndWait).checked(vertx, secret)));
  }

  private TlsIdentity readIdentity(Path directory) {
    return TlsIdentity.read(directory).checked(vertx, directory);
  }

  private ApiResponse sendAndWait(ApiRequest request) {
    Promise<ApiResponse> response = Promise.promise();
    context.runOnContext(unused -> api.send(request).onComplete(response));
    return join(response.future());
  }

  /** Uses a timer of the operator's Vert.x, because the bus's Vert.x may be closing. */
  private Future<Void> waitAtMost(Duration limit, Future<?> work) {
    Promise<Void> done = Promise.promise();
    long timer = vertx.setTimer(limit.toMillis(), unused -> done.tryComplete());
    work.onComplete(outcome -> context.runOnContext(unused -> done.tryComplete()));
    return done.future().andThen(unused -> vertx.cancelTimer(timer));
  }

  private static <T> T join(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}

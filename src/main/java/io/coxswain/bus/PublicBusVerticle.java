package io.coxswain.bus;

import io.coxswain.bus.bridge.BridgeOptions;
import io.coxswain.bus.bridge.BridgeServer;
import io.coxswain.bus.hazelcast.ClusterOptions;
import io.coxswain.bus.hazelcast.HazelcastMember;
import io.coxswain.cache.JobChange;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.Operator;
import io.coxswain.text.Words;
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
 * The clustered event bus and the bridge, on a second Vert.x. Nothing that arrives there can name
 * an internal address, and nothing that stalls there holds up the operator: the two share only
 * bounded queues. This verticle is the operator's end of them.
 */
public final class PublicBusVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(PublicBusVerticle.class);
  private static final int MOST_QUEUED_EVENTS = 10_000;
  private static final Duration WARN_EVERY = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final Duration TO_FLUSH = Duration.ofSeconds(2);
  private static final Duration TO_LEAVE = Duration.ofSeconds(5);

  private final Operator operator;
  private final ApiClient api;
  private final RetentionPolicy retention;
  private final Optional<ClusterOptions> cluster;
  private final Optional<BridgeOptions> bridge;
  private final BoundedQueue<LifecycleEvent> toCluster = new BoundedQueue<>(MOST_QUEUED_EVENTS);
  private final BoundedQueue<LifecycleEvent> toBridge = new BoundedQueue<>(MOST_QUEUED_EVENTS);
  private final Promise<Void> checked = Promise.promise();
  private final CompletableFuture<Vertx> outer = new CompletableFuture<>();
  private Runnable dismissWaiters = () -> {};
  private int dropped;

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
   * Completes when the ports and the keys have been found usable, or fails with a {@link
   * StartupException}. Joining takes as long as the other members make it, so nobody waits for it.
   */
  public Future<Void> checked() {
    return checked.future();
  }

  @Override
  public Future<?> start() {
    BusRequestHandler requestHandler = new BusRequestHandler(context, operator, retention);
    dismissWaiters = requestHandler::dismissWaiters;
    JobChange.subscribe(vertx, change -> LifecycleEvent.of(change).forEach(this::announce));
    vertx.setPeriodic(WARN_EVERY.toMillis(), unused -> warnOfDrops());
    Thread opener = new Thread(() -> open(requestHandler), "bus-opener");
    opener.setDaemon(true);
    operator.ready().onSuccess(unused -> opener.start()).onFailure(checked::tryFail);
    return Future.succeededFuture();
  }

  /** Sends the last events and leaves the cluster, but does not wait long for a frozen member. */
  @Override
  public Future<?> stop() {
    dismissWaiters.run();
    checked.tryFail(new StartupException("stopped before it was ready"));
    if (outer.cancel(false)) {
      return Future.succeededFuture();
    }
    return within(TO_FLUSH, Future.join(toCluster.idle(), toBridge.idle()))
        .compose(unused -> within(TO_LEAVE, outer.join().close()));
  }

  /** Every replica sees every job, so a bridge needs no cluster to give its clients all events. */
  private void announce(LifecycleEvent event) {
    if (cluster.isPresent() && operator.owns(event.job().id().key()) && !toCluster.offer(event)) {
      dropped++;
    }
    if (bridge.isPresent() && !toBridge.offer(event)) {
      dropped++;
    }
  }

  private void warnOfDrops() {
    if (dropped > 0) {
      LOG.warn("The event bus does not keep up: dropped {}", Words.count(dropped, "event"));
      dropped = 0;
    }
  }

  /** On a thread of its own, since it reads files, makes keys and loads Hazelcast. */
  private void open(BusRequestHandler requestHandler) {
    while (!outer.isDone()) {
      try {
        openOnce(requestHandler);
      } catch (RuntimeException e) {
        if (e instanceof StartupException && checked.tryFail(e)) {
          return;
        }
        LOG.warn("Cannot open the event bus yet: {}", e.getMessage());
        LockSupport.parkNanos(RETRY.toNanos());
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
    Optional<TlsIdentity> ofBridge = bridge.flatMap(BridgeOptions::tlsDirectory).map(this::read);
    Optional<TlsIdentity> ofMember = cluster.flatMap(this::identityOf);
    checked.tryComplete();

    // Hazelcast's calls block, and one to a frozen member must not hold up those to the others.
    VertxOptions threads = Operator.vertxOptions().setWorkerPoolSize(8);
    Vertx opened =
        cluster
            .map(options -> join(HazelcastMember.join(threads, options, ofMember)))
            .orElseGet(() -> Vertx.vertx(threads));
    try {
      bridge.ifPresent(
          options ->
              join(opened.deployVerticle(loop -> listen(loop, requestHandler, options, ofBridge))));
      if (cluster.isPresent()) {
        join(opened.deployVerticle(new ClusteredBusVerticle(requestHandler, toCluster)));
        LOG.info("Answering on the event bus");
      }
      outer.complete(opened);
    } finally {
      if (!outer.isDone() || outer.isCancelled()) {
        opened.close();
      }
    }
  }

  private Future<?> listen(
      Context loop,
      BusRequestHandler requestHandler,
      BridgeOptions options,
      Optional<TlsIdentity> identity) {
    BridgeServer server =
        new BridgeServer(
            (address, body, abandoned) -> requestHandler.ask(loop, address, body, abandoned));
    toBridge.deliverTo(
        loop,
        event -> {
          server.publish(event.json());
          return Future.succeededFuture();
        });
    return server.listen(loop.owner(), options.endpoint(), identity);
  }

  private Optional<TlsIdentity> identityOf(ClusterOptions options) {
    return options
        .tlsDirectory()
        .map(this::read)
        .or(
            () ->
                options
                    .tlsSecret()
                    .map(secret -> secret.obtain(this::call).checked(vertx, secret)));
  }

  private TlsIdentity read(Path directory) {
    return TlsIdentity.read(directory).checked(vertx, directory);
  }

  private ApiResponse call(ApiRequest request) {
    Promise<ApiResponse> reply = Promise.promise();
    context.runOnContext(unused -> api.send(request).onComplete(reply));
    return join(reply.future());
  }

  /** With a timer of this Vert.x, since the other may be closing. */
  private Future<Void> within(Duration limit, Future<?> work) {
    Promise<Void> over = Promise.promise();
    long timer = vertx.setTimer(limit.toMillis(), unused -> over.tryComplete());
    work.onComplete(outcome -> context.runOnContext(unused -> over.tryComplete()));
    return over.future().andThen(unused -> vertx.cancelTimer(timer));
  }

  private static <T> T join(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}

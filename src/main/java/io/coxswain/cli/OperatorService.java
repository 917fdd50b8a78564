package io.coxswain.cli;

import io.coxswain.bus.PublicBusVerticle;
import io.coxswain.cli.config.BusConfig;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.config.Configuration;
import io.coxswain.cli.config.HttpConfig;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.http.HttpBackend;
import io.coxswain.http.HttpTimings;
import io.coxswain.http.HttpVerticle;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.metrics.MetricsRegistry;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.Operator;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.history.HistoryRecorder;
import io.coxswain.view.history.RecordedJobRenderer;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxBuilder;
import io.vertx.core.VertxOptions;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the operator, its HTTP server and its event bus on their own Vert.x instance. The methods
 * block, so they must not be called on an event loop. Any other thread may close it.
 */
public final class OperatorService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OperatorService.class);

  private final Vertx vertx;
  private final Operator operator;
  private final Optional<PublicBusVerticle> bus;
  private final Duration shutdownTimeout;
  private final Optional<HttpVerticle> http;
  private final AtomicBoolean closed = new AtomicBoolean();

  private OperatorService(
      Vertx vertx,
      Operator operator,
      Optional<PublicBusVerticle> bus,
      Duration shutdownTimeout,
      Optional<HttpVerticle> http) {
    this.vertx = vertx;
    this.operator = operator;
    this.bus = bus;
    this.shutdownTimeout = shutdownTimeout;
    this.http = http;
  }

  /** Starts the operator and returns when it is ready. */
  public static OperatorService start(Configuration config, @Nullable Path kubeconfig) {
    OperatorService service = open(config, kubeconfig, OperatorTimings.DEFAULT);
    try {
      service.awaitReady();
      return service;
    } catch (RuntimeException e) {
      service.close();
      throw e;
    }
  }

  /**
   * Starts the operator without waiting for the API server, so the probes answer even while it is
   * unreachable.
   */
  static OperatorService open(
      Configuration config, @Nullable Path kubeconfig, OperatorTimings timings) {
    return open(config, kubeconfig, timings, HttpTimings.DEFAULT);
  }

  static OperatorService open(
      Configuration config,
      @Nullable Path kubeconfig,
      OperatorTimings timings,
      HttpTimings httpTimings) {
    VertxOptions options = Operator.vertxOptions();
    VertxBuilder builder = Vertx.builder().with(options);
    // Without an HTTP port nobody could read the metrics, so none are collected.
    Optional<MetricsRegistry> metrics =
        config
            .get(ConfigKeys.HTTP_PORT)
            .or(() -> config.get(ConfigKeys.HTTP_TLS_PORT))
            .map(unused -> new MetricsRegistry());
    metrics.ifPresent(registry -> registry.instrument(builder, options));
    Vertx vertx = builder.build();
    try {
      ApiServerConnection server = ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig));
      Operator operator =
          new Operator(
              vertx,
              server,
              config.operator(),
              timings,
              new RecordedJobRenderer(config.defaults().retention()));
      Optional<HttpVerticle> http =
          metrics.map(
              registry ->
                  http(
                      config,
                      RunLogReader.of(server, Timers.on(vertx.getOrCreateContext())),
                      operator,
                      server,
                      registry.watch(vertx, operator, server),
                      httpTimings));
      http.ifPresent(verticle -> await(vertx.deployVerticle(verticle)));
      Optional<PublicBusVerticle> bus = BusConfig.of(config, operator, server);
      bus.ifPresent(verticle -> await(vertx.deployVerticle(verticle)));
      await(vertx.deployVerticle(operator));
      return new OperatorService(
          vertx, operator, bus, config.get(ConfigKeys.SHUTDOWN_TIMEOUT), http);
    } catch (RuntimeException e) {
      vertx.close();
      throw e;
    }
  }

  /** Returns the address of the web page, or nothing if HTTP is off. */
  public Optional<URI> page() {
    return http.map(HttpVerticle::page);
  }

  void awaitReady() {
    await(operator.ready());
    http.ifPresent(verticle -> await(verticle.listening()));
    bus.ifPresent(verticle -> await(verticle.checked()));
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    Promise<Void> drained = Promise.promise();
    vertx.runOnContext(unused -> drainWithinTimeout().onComplete(drained));
    // join() ignores interrupts, which matters because an interrupt may be the reason for closing.
    drained
        .future()
        .transform(unused -> vertx.close())
        .otherwiseEmpty()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    operator.recorder().ifPresent(recorder -> recorder.history().close());
  }

  /**
   * {@link Future#timeout} would end on a thread that Netty shares across the JVM, and not on ours.
   */
  private Future<Void> drainWithinTimeout() {
    Future<Void> drain = operator.drain();
    Future<Void> timeout =
        vertx.timer(Math.max(1, shutdownTimeout.toMillis()), TimeUnit.MILLISECONDS);
    return Future.any(drain.otherwiseEmpty(), timeout)
        .andThen(
            unused -> {
              if (!drain.succeeded()) {
                LOG.warn(
                    "Stopping with writes unanswered; the next operator will find out what became"
                        + " of them");
              }
            })
        .mapEmpty();
  }

  private static HttpVerticle http(
      Configuration config,
      RunLogReader logs,
      Operator operator,
      ApiServerConnection server,
      Handler<RoutingContext> metrics,
      HttpTimings timings) {
    RetentionPolicy retention = config.operator().defaults().retention();
    return new HttpVerticle(
        HttpConfig.endpoint(config),
        new HttpBackend(
            operator.cache(),
            retention,
            server,
            operator::isServing,
            operator::isConnected,
            operator::isStuck,
            operator.outages()::all,
            logs,
            operator.recorder().map(HistoryRecorder::history)),
        metrics,
        timings);
  }

  private static <T> T await(Future<T> future) {
    try {
      return future.toCompletionStage().toCompletableFuture().get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof StartupException known
          ? known
          : new CompletionException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StartupException("interrupted while starting", e);
    }
  }
}

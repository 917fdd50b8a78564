package io.coxswain.http;

import io.coxswain.cache.ResourceEventBus;
import io.coxswain.http.auth.Authenticator;
import io.coxswain.http.auth.LoopbackAuthenticator;
import io.coxswain.http.auth.TokenAuthenticator;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the HTTP and HTTPS servers, which serve the routes of {@link HttpRouter}. It runs on the
 * operator's event loop, so handlers can read the cache without locks.
 */
public final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);
  private static final int IDLE_TIMEOUT_SECONDS = 120;

  private final HttpOptions options;
  private final HttpBackend backend;
  private final Handler<RoutingContext> metrics;
  private final HttpTimings timings;
  private @Nullable StaticFileRoutes staticFiles;
  private volatile int port;
  private volatile int httpsPort;
  private volatile Future<Void> httpsStarted = Future.succeededFuture();

  public HttpVerticle(HttpOptions options, HttpBackend backend, Handler<RoutingContext> metrics) {
    this(options, backend, metrics, HttpTimings.DEFAULT);
  }

  public HttpVerticle(
      HttpOptions options,
      HttpBackend backend,
      Handler<RoutingContext> metrics,
      HttpTimings timings) {
    this.options = options;
    this.backend = backend;
    this.metrics = metrics;
    this.timings = timings;
  }

  /** Returns the URL of the web page. It is valid once the verticle is {@link #listening}. */
  public URI page() {
    return options.pageUrl(options.port().isPresent() ? port : httpsPort);
  }

  /**
   * Completes once the HTTPS server listens too, or at once if HTTPS is off. Call it only after the
   * verticle has been deployed.
   */
  public Future<Void> listening() {
    return httpsStarted;
  }

  @Override
  public Future<?> start() {
    JobEventStream eventStream =
        new JobEventStream(Timers.on(context), timings.streamWriteTimeout());
    ResourceEventBus.subscribeToJobChanges(vertx, eventStream::jobChanged);
    vertx.setPeriodic(
        timings.heartbeatInterval().toMillis(), unused -> eventStream.sendHeartbeats());
    // HTTP/2 is off so that each event stream has its own connection. A stream whose client has
    // stopped reading can then be ended by closing that connection.
    HttpServerOptions serverOptions =
        new HttpServerOptions()
            .setHttp2ClearTextEnabled(false)
            .setIdleTimeout(IDLE_TIMEOUT_SECONDS);
    Router router = createRouter(vertx, eventStream);
    // Deployment does not wait for HTTPS. Its certificate may come from the API server, and the
    // probes must answer even while that is unreachable.
    options.https().ifPresent(https -> startHttps(https, serverOptions, router));
    return options
        .port()
        .map(plain -> listen(serverOptions, router, plain).onSuccess(this::onListening))
        .orElseGet(Future::succeededFuture);
  }

  @Override
  public Future<?> stop() {
    return staticFiles == null ? Future.succeededFuture() : staticFiles.deleteFiles();
  }

  Router createRouter(Vertx owner, JobEventStream eventStream) {
    Authenticator tokens = new TokenAuthenticator(backend.api(), timings.reviewCacheTtl());
    Authenticator authenticator = options.needsToken() ? tokens : new LoopbackAuthenticator(tokens);
    WorkerExecutor renderer = owner.createSharedWorkerExecutor("coxswain-http", 1);
    ApiRequests requests = new ApiRequests(backend, authenticator, tokens, renderer);
    HistoryAccess history = new HistoryAccess(backend);
    JobFinder finder = new JobFinder(backend, history);
    staticFiles = new StaticFileRoutes(owner, Path.of(System.getProperty("java.io.tmpdir")));
    return new HttpRouter(
            new RequestGuards(options, () -> httpsPort),
            new HealthRoutes(backend, () -> httpsStarted.succeeded()),
            metrics,
            new SessionRoutes(backend, requests),
            new JobRoutes(backend, requests, finder, eventStream),
            new JobRecordRoutes(
                requests, history, finder, new AttemptLogs(backend, history, finder)),
            new HistoryRoutes(requests, history),
            staticFiles)
        .create(owner);
  }

  private void startHttps(HttpsOptions https, HttpServerOptions serverOptions, Router router) {
    httpsStarted =
        new HttpsServer(context, backend.api(), https, timings.certificateReloadInterval())
            .start(serverOptions, withTls -> listen(withTls, router, https.port()))
            .onSuccess(server -> httpsPort = server.actualPort())
            .mapEmpty();
  }

  private Future<HttpServer> listen(
      HttpServerOptions serverOptions, Router router, int requestedPort) {
    InetSocketAddress address = new InetSocketAddress(options.address(), requestedPort);
    String configKey = serverOptions.isSsl() ? "http.tls-port" : "http.port";
    return vertx
        .createHttpServer(serverOptions)
        .requestHandler(router)
        .listen(SocketAddress.inetSocketAddress(address))
        .recover(cause -> cannotListen(cause, requestedPort, configKey));
  }

  private void onListening(HttpServer server) {
    port = server.actualPort();
    LOG.info(
        "Listening for HTTP on {} port {}; the API needs {}",
        options.host(),
        port,
        options.needsToken() ? "a Kubernetes token" : "no token");
    if (!options.address().isLoopbackAddress()
        && !options.behindProxy()
        && options.https().isEmpty()) {
      LOG.warn(
          "Other hosts get only the probes and the metrics. Set http.tls-port to serve them the API"
              + " and the page");
    }
  }

  private Future<HttpServer> cannotListen(Throwable cause, int requestedPort, String configKey) {
    return Future.failedFuture(
        new StartupException(
            "cannot listen on %s port %d (%s). Choose another http.host or %s"
                .formatted(options.host(), requestedPort, cause.getMessage(), configKey),
            cause));
  }
}

package io.coxswain.http;

import io.coxswain.http.auth.Authenticator;
import io.coxswain.http.auth.LoopbackAuthenticator;
import io.coxswain.http.auth.TokenAuthenticator;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.Timers;
import io.coxswain.text.Words;
import io.coxswain.view.BadParameterException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the API, the page, the probes and the metrics, on the cache's event loop. */
public final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);
  private static final Duration BEAT = Duration.ofSeconds(10);
  private static final Duration SLOW_CLIENT = Duration.ofSeconds(10);
  private static final int IDLE_SECONDS = 120;

  private static final Map<String, String> HEADERS =
      Map.of(
          "content-security-policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "x-content-type-options",
          "nosniff",
          "referrer-policy",
          "no-referrer",
          "cache-control",
          "no-store");

  private final HttpOptions endpoint;
  private final HttpBackend backend;
  private final Handler<RoutingContext> metrics;
  private final StaticFileRoutes assets = new StaticFileRoutes();
  private volatile int port;
  private volatile int httpsPort;
  private volatile Future<Void> httpsStarted = Future.succeededFuture();

  public HttpVerticle(HttpOptions endpoint, HttpBackend backend, Handler<RoutingContext> metrics) {
    this.endpoint = endpoint;
    this.backend = backend;
    this.metrics = metrics;
  }

  /** The page's address, once the verticle is {@link #listening}. */
  public URI page() {
    return endpoint.page(endpoint.port().isPresent() ? port : httpsPort);
  }

  /** Completes once HTTPS is served too, if it is on. Ask after the verticle is deployed. */
  public Future<Void> listening() {
    return httpsStarted;
  }

  @Override
  public Future<?> start() {
    JobEventStream feed = new JobEventStream(Timers.on(context), SLOW_CLIENT);
    backend.cache().listen(feed);
    vertx.setPeriodic(BEAT.toMillis(), unused -> feed.beat());
    // Without HTTP/2 a stream has its connection to itself, and can be ended by closing that.
    HttpServerOptions options =
        new HttpServerOptions().setHttp2ClearTextEnabled(false).setIdleTimeout(IDLE_SECONDS);
    Router router = routes(vertx, feed);
    // The certificate may come from the API server, and the probes must answer while that is away.
    endpoint.https().ifPresent(https -> serveHttps(https, options, router));
    return endpoint
        .port()
        .map(plain -> listen(options, router, plain).onSuccess(this::announce))
        .orElseGet(Future::succeededFuture);
  }

  private void serveHttps(HttpsOptions https, HttpServerOptions options, Router router) {
    httpsStarted =
        new HttpsServer(context, backend.api(), https)
            .start(options, secured -> listen(secured, router, https.port()))
            .onSuccess(server -> httpsPort = server.actualPort())
            .mapEmpty();
  }

  private Future<HttpServer> listen(HttpServerOptions options, Router router, int wanted) {
    InetSocketAddress address = new InetSocketAddress(endpoint.address(), wanted);
    return vertx
        .createHttpServer(options)
        .requestHandler(router)
        .listen(SocketAddress.inetSocketAddress(address))
        .recover(cause -> explain(cause, wanted, options.isSsl() ? "http.tls-port" : "http.port"));
  }

  Router routes(Vertx owner, JobEventStream feed) {
    Router router = Router.router(owner);
    router.route().handler(this::screen);
    HealthRoutes probes = new HealthRoutes(backend);
    router.get("/healthz").handler(probes::liveness);
    router.get("/readyz").handler(this::requireHttpsStarted).handler(probes::readiness);
    router.get("/metrics").handler(metrics);
    router.route().handler(this::requireProtectedConnection);
    Authenticator tokens = new TokenAuthenticator(backend.api());
    Authenticator access = endpoint.needsToken() ? tokens : new LoopbackAuthenticator(tokens);
    new JobRoutes(backend, access, feed, owner.createSharedWorkerExecutor("coxswain-http", 1))
        .addTo(router);
    assets.addTo(router);
    return router
        .errorHandler(400, refuse(400, "The path, the query or the Host header is malformed."))
        .errorHandler(404, refuse(404, "There is no such route. See /api/v1/openapi.yaml."))
        .errorHandler(405, refuse(405, "The API is read-only. Use GET."))
        .errorHandler(500, HttpVerticle::report);
  }

  private void screen(RoutingContext request) {
    request.response().headers().addAll(HEADERS);
    HostAndPort host = request.request().authority();
    if (host == null || endpoint.answersTo(host.host())) {
      request.next();
    } else {
      String detail = "The Host %s is foreign. Use localhost, or set http.auth to token.";
      request.fail(new HttpProblem(403, detail.formatted(Words.quote(host.host()))));
    }
  }

  private void requireHttpsStarted(RoutingContext request) {
    if (httpsStarted.succeeded()) {
      request.next();
    } else {
      request.fail(new HttpProblem(503, HttpBackend.NOT_READY));
    }
  }

  /** It does not redirect, since a client that follows would go on sending its token here first. */
  private void requireProtectedConnection(RoutingContext request) {
    if (request.request().isSSL()
        || endpoint.allowsPlainApiFrom(request.request().remoteAddress().hostAddress())) {
      request.next();
      return;
    }
    String remedy =
        endpoint.https().isPresent()
            ? "Use HTTPS on port " + httpsPort
            : "Set http.tls-port for HTTPS";
    String detail =
        "Plain HTTP serves only the probes and the metrics to other hosts. %s, or set"
            + " http.behind-proxy if a proxy or a mesh protects this port.";
    request.fail(new HttpProblem(403, detail.formatted(remedy)));
  }

  private static Handler<RoutingContext> refuse(int status, String detail) {
    return request -> new HttpProblem(status, detail).sendTo(request.response());
  }

  /** Whatever a handler throws, or fails with, ends here. */
  private static void report(RoutingContext request) {
    if (request.failure() instanceof HttpProblem problem) {
      problem.sendTo(request.response());
    } else if (request.failure() instanceof BadParameterException mistake) {
      refuse(400, mistake.getMessage() + ".").handle(request);
    } else {
      LOG.error("Cannot serve {}", Words.quote(request.request().path()), request.failure());
      refuse(500, "The operator failed. Its log has the cause.").handle(request);
    }
  }

  private void announce(HttpServer server) {
    port = server.actualPort();
    LOG.info(
        "Listening for HTTP on {} port {}; the API needs {}",
        endpoint.host(),
        port,
        endpoint.needsToken() ? "a Kubernetes token" : "no token");
    if (!endpoint.address().isLoopbackAddress()
        && !endpoint.behindProxy()
        && endpoint.https().isEmpty()) {
      LOG.warn(
          "Other hosts get only the probes and the metrics. Set http.tls-port to serve them the API"
              + " and the page");
    }
  }

  private Future<HttpServer> explain(Throwable cause, int wanted, String key) {
    return Future.failedFuture(
        new StartupException(
            "cannot listen on %s port %d (%s). Choose another http.host or %s"
                .formatted(endpoint.host(), wanted, cause.getMessage(), key),
            cause));
  }
}

package io.coxswain.api;

import io.coxswain.kube.StartupException;
import io.coxswain.operator.Operator;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the probes. */
public final class HttpVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(HttpVerticle.class);

  private final Operator operator;
  private final String host;
  private final int port;
  private final Handler<RoutingContext> metrics;

  /** Port 0 means any that is free. */
  public HttpVerticle(Operator operator, String host, int port, Handler<RoutingContext> metrics) {
    this.operator = operator;
    this.host = host;
    this.port = port;
    this.metrics = metrics;
  }

  @Override
  public Future<HttpServer> start() {
    Router router = Router.router(vertx);
    router
        .get("/healthz")
        .handler(request -> answer(request, !operator.isStuck(), "a watch is stuck"));
    router.get("/readyz").handler(request -> answer(request, operator.isServing(), "not serving"));
    router.get("/metrics").handler(metrics);
    return vertx
        .createHttpServer()
        .requestHandler(router)
        .listen(port, host)
        .onSuccess(
            server -> LOG.info("Listening for HTTP on {} port {}", host, server.actualPort()))
        .recover(
            cause ->
                Future.failedFuture(
                    new StartupException(
                        "cannot listen on %s port %d (%s). Choose another http.host or http.port"
                            .formatted(host, port, cause.getMessage()),
                        cause)));
  }

  private static void answer(RoutingContext request, boolean well, String otherwise) {
    request
        .response()
        .setStatusCode(well ? 200 : 503)
        .putHeader("content-type", "text/plain")
        .end(well ? "ok" : otherwise);
  }
}

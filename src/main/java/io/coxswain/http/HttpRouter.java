package io.coxswain.http;

import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.store.OutcomeFeed;
import io.coxswain.text.MessageText;
import io.coxswain.view.BadParameterException;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the server's routes in order, and turns their failures into error responses.
 *
 * <p>Each class named {@code *Routes} adds a group of related routes. Every route must also be
 * described in {@code openapi.yaml}, which a test checks.
 */
record HttpRouter(
    RequestGuards guards,
    HealthRoutes health,
    Handler<RoutingContext> metrics,
    SessionRoutes session,
    JobRoutes jobs,
    JobRecordRoutes records,
    HistoryRoutes history,
    StaticFileRoutes staticFiles) {
  private static final Logger LOG = LoggerFactory.getLogger(HttpRouter.class);

  Router create(Vertx vertx) {
    Router router = Router.router(vertx);
    router.route().handler(guards::addSecurityHeaders).handler(guards::requireAcceptedHost);

    // The kubelet and Prometheus may use plain HTTP from any host.
    health.addTo(router);
    router.get("/metrics").handler(metrics);

    // All later routes need HTTPS, a client on loopback, or a protecting proxy.
    router.route().handler(guards::requireProtectedConnection);
    session.addTo(router);
    jobs.addTo(router);
    records.addTo(router);
    history.addTo(router);
    staticFiles.addTo(router);

    return router
        .errorHandler(400, problem(400, "The path, the query or the Host header is malformed."))
        .errorHandler(404, problem(404, "There is no such route. See /api/v1/openapi.yaml."))
        .errorHandler(405, problem(405, "The API is read-only. Use GET."))
        .errorHandler(500, HttpRouter::handleFailure);
  }

  private static Handler<RoutingContext> problem(int status, String detail) {
    return request -> new HttpProblem(status, detail).sendTo(request.response());
  }

  /** Vert.x routes every exception from a handler here, including an {@link HttpProblem}. */
  static void handleFailure(RoutingContext request) {
    if (request.failure() instanceof HttpProblem problem) {
      problem.sendTo(request.response());
    } else if (request.failure() instanceof BadParameterException badParameter) {
      problem(400, badParameter.getMessage() + ".").handle(request);
    } else if (request.failure() instanceof OutcomeFeed.CursorExpiredException expired) {
      problem(410, String.valueOf(expired.getMessage())).handle(request);
    } else if (request.failure() instanceof HistoryUnavailableException) {
      problem(503, HistoryUnavailableException.FOR_CALLERS).handle(request);
    } else if (request.failure() instanceof RejectedExecutionException) {
      problem(429, "Too many requests are waiting. Try again.").handle(request);
    } else {
      LOG.error("Cannot serve {}", MessageText.quote(request.request().path()), request.failure());
      problem(500, "The operator failed. Its log has the cause.").handle(request);
    }
  }
}

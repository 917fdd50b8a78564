package io.coxswain.http;

import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Serves the kubelet's liveness and readiness probes. They run on the operator's event loop, so
 * both time out if that loop is blocked.
 *
 * @param httpsStarted true once the HTTPS server listens, and always if HTTPS is off
 */
record HealthRoutes(HttpBackend backend, BooleanSupplier httpsStarted) {

  void addTo(Router router) {
    router.get("/healthz").handler(this::liveness);
    router.get("/readyz").handler(this::readiness);
  }

  /** Outages are listed but do not fail this probe, because a restart would not end them. */
  private void liveness(RoutingContext request) {
    if (backend.stuck().getAsBoolean()) {
      throw new HttpProblem(503, "A watch is stuck.");
    }
    List<String> outages = backend.outages().get();
    respond(request, outages.isEmpty() ? "ok" : "alive\n" + String.join("\n", outages));
  }

  private void readiness(RoutingContext request) {
    if (!httpsStarted.getAsBoolean() || !backend.ready().getAsBoolean()) {
      throw new HttpProblem(503, HttpBackend.NOT_READY);
    }
    List<String> outages = backend.outages().get();
    if (!outages.isEmpty()) {
      throw new HttpProblem(503, String.join(" ", outages));
    }
    respond(request, "ok");
  }

  private static void respond(RoutingContext request, String text) {
    request.response().putHeader("content-type", "text/plain").end(text);
  }
}

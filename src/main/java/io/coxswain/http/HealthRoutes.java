package io.coxswain.http;

import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** Answers the kubelet's probes. A stuck event loop fails both by not answering. */
record HealthRoutes(HttpBackend backend) {

  /** A restart does not end an outage, so one is named here but does not fail this probe. */
  void liveness(RoutingContext request) {
    if (backend.stuck().getAsBoolean()) {
      throw new HttpProblem(503, "A watch is stuck.");
    }
    List<String> outages = backend.outages().get();
    answer(request, outages.isEmpty() ? "ok" : "alive\n" + String.join("\n", outages));
  }

  void readiness(RoutingContext request) {
    if (!backend.ready().getAsBoolean()) {
      throw new HttpProblem(503, HttpBackend.NOT_READY);
    }
    List<String> outages = backend.outages().get();
    if (!outages.isEmpty()) {
      throw new HttpProblem(503, String.join(" ", outages));
    }
    answer(request, "ok");
  }

  private static void answer(RoutingContext request, String text) {
    request.response().putHeader("content-type", "text/plain").end(text);
  }
}

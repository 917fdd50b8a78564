package io.coxswain.http;

import io.coxswain.http.auth.Caller;
import io.coxswain.text.Json;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobScope;
import io.coxswain.view.history.HistoryParameters;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Tells a caller who they are, and what this operator can show them. */
record SessionRoutes(HttpBackend backend, ApiRequests requests) {

  void addTo(Router router) {
    router.get("/api/v1/session").handler(requests.authenticated(this::session));
  }

  private Future<?> session(RoutingContext request, Caller caller) {
    ApiRequests.parameters(request, List.of());
    // On loopback a request needs no token, so one that is missing or refused is no error here.
    Future<Optional<String>> user =
        requests
            .authenticateByToken(request)
            .map(known -> Optional.of(known.name()))
            .otherwise(Optional.empty());
    Future<Boolean> canListJobs = canListJobs(caller);
    return Future.all(user, canListJobs)
        .compose(
            unused -> {
              ObjectNode session =
                  Json.object()
                      .put("user", user.result().orElse(null))
                      .put("connected", backend.connected().getAsBoolean())
                      .put("history", backend.history().isPresent())
                      .put("canListJobs", canListJobs.result());
              return requests.sendJson(request, () -> session);
            });
  }

  /** Rights in a namespace that has no jobs go unnoticed, since such namespaces are not known. */
  private Future<Boolean> canListJobs(Caller caller) {
    List<JobScope> scopes =
        Stream.concat(
                new HistoryParameters(Map.of())
                    .kinds().stream().map(kind -> new JobScope(kind, "")),
                JobIndex.over(backend.cache()).scopes(JobFilter.parse(Map.of())).stream())
            .toList();
    return caller.mayListIn(scopes).map(allowed -> scopes.stream().anyMatch(allowed));
  }
}

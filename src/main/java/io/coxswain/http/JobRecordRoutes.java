package io.coxswain.http;

import static java.util.Objects.requireNonNull;

import io.coxswain.history.JobManifest;
import io.coxswain.history.store.RecordedJob;
import io.coxswain.history.timeline.Gaps;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.text.Json;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.history.HistoryView;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Serves the course, the manifest and the logs of one job, whether it is live or deleted. */
record JobRecordRoutes(
    ApiRequests requests, HistoryAccess history, JobFinder finder, AttemptLogs logs) {
  static final List<String> LOG_PARAMETERS = List.of("uid", "attempt", "replica");

  private static final String JOB = "/api/v1/jobs/:namespace/:kind/:name";

  void addTo(Router router) {
    router.get(JOB + "/history").handler(requests.authenticated(this::course));
    router.get(JOB + "/manifest").handler(requests.authenticatedByToken(this::manifest));
    router.get(JOB + "/logs").handler(requests.authenticatedByToken(this::logs));
  }

  private Future<?> course(RoutingContext request, Caller caller) {
    JobFinder.Target target =
        JobFinder.Target.of(request, ApiRequests.parameters(request, List.of("uid")));
    return finder
        .find(caller, target, true)
        .compose(
            found ->
                finder
                    .recordOf(caller, found)
                    .compose(
                        job ->
                            job.isPresent() ? courseOf(caller, job.get()) : notYetRecorded(found)))
        .compose(course -> requests.sendJson(request, () -> course));
  }

  private Future<ObjectNode> courseOf(Caller caller, RecordedJob job) {
    return history.read(
        caller,
        store ->
            HistoryView.course(
                job.uid(),
                job.timeline(),
                store.spans(job),
                Gaps.of(job.timeline(), job.created(), job.deleted())));
  }

  private static Future<ObjectNode> notYetRecorded(JobFinder.Found found) {
    return Future.succeededFuture(
        HistoryView.course(
            requireNonNull(found.live()).id().uid(), Timeline.EMPTY, List.of(), List.of()));
  }

  private Future<?> manifest(RoutingContext request, Caller caller) {
    JobFinder.Target target =
        JobFinder.Target.of(request, ApiRequests.parameters(request, List.of("uid")));
    return finder
        .find(caller, target, true)
        .compose(
            found -> {
              Job live = found.live();
              if (live != null) {
                return listByName(live.id())
                    .compose(
                        response ->
                            requests.sendJson(
                                request, () -> manifestIn(response, live.id(), target)));
              }
              String manifest = requireNonNull(found.recorded()).manifest();
              if (manifest.isEmpty()) {
                throw new HttpProblem(404, "The manifest of the " + target + " was not recorded.");
              }
              return requests.sendJson(request, () -> Json.parse(manifest));
            });
  }

  /** The cache has no manifests, and the operator may list jobs but not get them. */
  private Future<ApiResponse> listByName(JobId job) {
    return requests
        .backend()
        .api()
        .send(
            ApiRequest.get(
                ApiPaths.collection(job.kind(), job.namespace())
                    + "?fieldSelector="
                    + ApiPaths.encode("metadata.name=" + job.name())));
  }

  private static JsonNode manifestIn(ApiResponse list, JobId job, JobFinder.Target target) {
    if (!list.ok()) {
      throw new HttpProblem(503, "The job cannot be read from the API server now.");
    }
    return list.json()
        .path("items")
        .valueStream()
        .filter(each -> ApiPaths.uidOf(each).equals(job.uid()))
        .map(each -> JobManifest.of(job.kind(), each))
        .findAny()
        .orElseThrow(() -> JobFinder.notFound(target));
  }

  private Future<?> logs(RoutingContext request, Caller caller) {
    Map<String, String> parameters = ApiRequests.parameters(request, LOG_PARAMETERS);
    JobFinder.Target target = JobFinder.Target.of(request, parameters);
    String attempt = parameters.getOrDefault("attempt", "");
    String replica = parameters.getOrDefault("replica", "").toLowerCase(Locale.ROOT);
    if (!attempt.matches("\\d{0,9}")) {
      throw new BadParameterException("attempt", attempt, "write a whole number, counted from 0");
    }
    if (!replica.matches("|[-a-z0-9]{1,63}-\\d{1,4}")) {
      throw new BadParameterException(
          "replica", replica, "write a role and an index, such as worker-1");
    }
    return finder
        .find(caller, target, true)
        .compose(found -> requireLogAccess(caller, found))
        .compose(
            found ->
                logs.read(
                    caller,
                    found,
                    attempt.isEmpty()
                        ? OptionalInt.empty()
                        : OptionalInt.of(Integer.parseInt(attempt)),
                    replica))
        .compose(view -> requests.sendJson(request, view));
  }

  private static Future<JobFinder.Found> requireLogAccess(Caller caller, JobFinder.Found found) {
    return caller
        .logAccessRefusal(found.namespace())
        .map(
            refusal -> {
              if (refusal.isPresent()) {
                throw new HttpProblem(
                    403,
                    found.namespace().isEmpty()
                        ? "The job's namespace has been deleted, so its logs need get on pods/log"
                            + " in all namespaces."
                        : refusal.get());
              }
              return found;
            });
  }
}

package io.coxswain.http;

import io.coxswain.history.FailureLogStore;
import io.coxswain.http.auth.Caller;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.text.MessageText;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobQuery;
import io.coxswain.view.JobScope;
import io.coxswain.view.JobView;
import io.vertx.core.Future;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;

/**
 * Serves the routes under {@code /api/v1} that list, get and watch jobs. They read from the cache.
 * The operator's event loop owns this class.
 */
final class JobRoutes {
  private final HttpBackend backend;
  private final ApiRequests requests;
  private final JobIndex index;
  private final JobEventStream eventStream;

  /**
   * Keyed by the job's UID and resourceVersion, so that browsers which poll the same job share one
   * read from the API server.
   */
  private final VertxAsyncCache<String, FailureLogStore.Result> failureLogs =
      new VertxAsyncCache<>(64, Duration.ofSeconds(1), System::nanoTime);

  JobRoutes(HttpBackend backend, ApiRequests requests, JobEventStream eventStream) {
    this.backend = backend;
    this.requests = requests;
    this.index = JobIndex.over(backend.cache());
    this.eventStream = eventStream;
  }

  void addTo(Router router) {
    router.get("/api/v1/jobs").handler(requests.authenticated(this::list));
    router.get("/api/v1/jobs/:namespace/:kind/:name").handler(requests.authenticated(this::detail));
    router.get("/api/v1/events").handler(requests.authenticated(this::events));
  }

  private Future<?> list(RoutingContext request, Caller caller) {
    JobQuery query = JobQuery.parse(ApiRequests.parameters(request, JobQuery.PARAMETERS));
    return caller
        .mayList(index.scopes(query.filter()))
        .map(visible -> index.select(query, visible))
        .compose(page -> requests.sendJson(request, page::toJson));
  }

  private Future<?> detail(RoutingContext request, Caller caller) {
    ApiRequests.parameters(request, List.of());
    ResourceKind kind = JobFilter.kindNamed(request.pathParam("kind"));
    JobScope scope = new JobScope(kind, request.pathParam("namespace"));
    JobKey key = new JobKey(kind.singular(), scope.namespace(), request.pathParam("name"));
    String description =
        "%s %s in the namespace %s"
            .formatted(
                kind.name(), MessageText.quote(key.name()), MessageText.quote(key.namespace()));
    return caller
        .mayGet(scope, key.name())
        .compose(
            allowed -> {
              // Check permission first, so that a 404 does not reveal which jobs exist.
              if (!allowed) {
                throw new HttpProblem(403, caller.name() + " may not get the " + description + ".");
              }
              Job job =
                  backend
                      .cache()
                      .job(key)
                      .orElseThrow(() -> new HttpProblem(404, "There is no " + description + "."));
              return sendDetail(request, job, caller);
            });
  }

  private Future<?> sendDetail(RoutingContext request, Job job, Caller caller) {
    List<ChildResource> children = backend.cache().children(job.id().key());
    return failureLogsFor(job, caller)
        .compose(
            logs ->
                requests.sendJson(
                    request, () -> JobView.detail(job, children, backend.retention(), logs)));
  }

  private Future<FailureLogView> failureLogsFor(Job job, Caller caller) {
    return caller
        .logAccessRefusal(job.id().namespace())
        .compose(
            refusal ->
                refusal.isPresent()
                    ? Future.succeededFuture(FailureLogView.withheld(refusal.get()))
                    : failureLogs
                        .get(
                            job.id().uid() + "@" + job.version(),
                            () -> new FailureLogStore(backend.api()).read(job.id()))
                        .map(FailureLogView::of));
  }

  private Future<?> events(RoutingContext request, Caller caller) {
    JobFilter filter = JobFilter.parse(ApiRequests.parameters(request, JobFilter.PARAMETERS));
    eventStream.subscribe(
        request.request(), caller.name(), filter, () -> requests.authenticate(request));
    return Future.succeededFuture();
  }
}

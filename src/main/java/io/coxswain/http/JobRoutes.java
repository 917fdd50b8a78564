package io.coxswain.http;

import static java.util.Objects.requireNonNull;

import io.coxswain.history.FailureLogStore;
import io.coxswain.http.auth.Caller;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobQuery;
import io.coxswain.view.JobView;
import io.coxswain.view.history.HistoryView;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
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
  private final JobFinder finder;
  private final JobIndex index;
  private final JobEventStream eventStream;

  /**
   * Keyed by the job's UID and resourceVersion, so that browsers which poll the same job share one
   * read from the API server.
   */
  private final VertxAsyncCache<String, FailureLogStore.Result> failureLogs =
      new VertxAsyncCache<>(64, Duration.ofSeconds(1), System::nanoTime);

  JobRoutes(
      HttpBackend backend, ApiRequests requests, JobFinder finder, JobEventStream eventStream) {
    this.finder = finder;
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
    JobFinder.Target target =
        JobFinder.Target.of(request, ApiRequests.parameters(request, List.of("uid")));
    return finder
        .find(caller, target, /* inHistory= */ !target.uid().isEmpty())
        .compose(
            found -> {
              Job live = found.live();
              return live != null
                  ? sendDetail(request, live, caller)
                  : requests.sendJson(
                      request, () -> HistoryView.detail(requireNonNull(found.recorded())));
            });
  }

  private Future<Buffer> sendDetail(RoutingContext request, Job job, Caller caller) {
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
        request.request(),
        caller.name(),
        filter,
        index.scopes(filter),
        () -> requests.authenticate(request));
    return Future.succeededFuture();
  }
}

package io.coxswain.http;

import io.coxswain.history.FailureLogStore;
import io.coxswain.http.auth.Authenticator;
import io.coxswain.http.auth.Caller;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.text.Json;
import io.coxswain.text.Words;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.FailureLogView;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobIndex;
import io.coxswain.view.JobQuery;
import io.coxswain.view.JobScope;
import io.coxswain.view.JobView;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The routes under {@code /api/v1} that serve jobs. They read the cache, on its event loop. */
final class JobRoutes {
  private final HttpBackend backend;
  private final Authenticator access;
  private final JobIndex index;
  private final JobEventStream feed;
  private final WorkerExecutor renderer;

  /** Keyed by the job's UID and version, so that pages which poll one job share their reads. */
  private final VertxAsyncCache<String, FailureLogStore.Result> failureLogs =
      new VertxAsyncCache<>(64, Duration.ofSeconds(1), System::nanoTime);

  JobRoutes(
      HttpBackend backend, Authenticator access, JobEventStream feed, WorkerExecutor renderer) {
    this.backend = backend;
    this.access = access;
    this.index = JobIndex.over(backend.cache());
    this.feed = feed;
    this.renderer = renderer;
  }

  void addTo(Router router) {
    router.get("/api/v1/jobs").handler(guarded(this::list));
    router.get("/api/v1/jobs/:namespace/:kind/:name").handler(guarded(this::detail));
    router.get("/api/v1/events").handler(guarded(this::events));
  }

  private Handler<RoutingContext> guarded(BiFunction<RoutingContext, Caller, Future<?>> route) {
    return request ->
        identify(request)
            .compose(
                caller -> {
                  // Half a cache would report that jobs do not exist.
                  if (!backend.ready().getAsBoolean()) {
                    throw new HttpProblem(503, HttpBackend.NOT_READY);
                  }
                  return route.apply(request, caller);
                })
            .onFailure(request::fail);
  }

  private Future<Caller> identify(RoutingContext request) {
    return access.identify(
        request.request().getHeader("authorization"),
        request.request().remoteAddress().hostAddress());
  }

  private Future<?> list(RoutingContext request, Caller caller) {
    JobQuery query = JobQuery.parse(parameters(request, JobQuery.PARAMETERS));
    return caller
        .mayList(index.scopes(query.filter()))
        .map(visible -> index.select(query, visible))
        .compose(page -> send(request, page::toJson));
  }

  private Future<?> detail(RoutingContext request, Caller caller) {
    parameters(request, List.of());
    ResourceKind kind = JobFilter.kindNamed(request.pathParam("kind"));
    JobScope scope = new JobScope(kind, request.pathParam("namespace"));
    JobKey key = new JobKey(kind.singular(), scope.namespace(), request.pathParam("name"));
    String job =
        "%s %s in the namespace %s"
            .formatted(kind.name(), Words.quote(key.name()), Words.quote(key.namespace()));
    return caller
        .mayGet(scope, key.name())
        .map(
            allowed -> {
              // The refusal comes first, so that it does not tell whether the job exists.
              if (!allowed) {
                throw new HttpProblem(403, caller.name() + " may not get the " + job + ".");
              }
              return backend
                  .cache()
                  .job(key)
                  .orElseThrow(() -> new HttpProblem(404, "There is no " + job + "."));
            })
        .compose(
            found -> {
              List<ChildResource> children = backend.cache().children(key);
              return logsOf(found, caller)
                  .compose(
                      logs ->
                          send(
                              request,
                              () -> JobView.detail(found, children, backend.retention(), logs)));
            });
  }

  private Future<FailureLogView> logsOf(Job job, Caller caller) {
    return caller
        .whyNoLogs(job.id().namespace())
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
    JobFilter filter = JobFilter.parse(parameters(request, JobFilter.PARAMETERS));
    feed.subscribe(request.request(), caller.name(), filter, () -> identify(request));
    return Future.succeededFuture();
  }

  /** A misspelt parameter is refused, since ignoring it would return the wrong jobs. */
  private static Map<String, String> parameters(RoutingContext request, List<String> known) {
    Map<String, String> parameters = new HashMap<>();
    for (Map.Entry<String, String> given : request.queryParams()) {
      String name = given.getKey();
      if (!known.contains(name)) {
        String remedy = known.isEmpty() ? "this route takes none" : "use " + Words.anyOf(known);
        throw new BadParameterException("a parameter", name, remedy);
      }
      if (parameters.put(name, given.getValue()) != null) {
        throw new BadParameterException(name, given.getValue(), "it has a value already");
      }
    }
    return parameters;
  }

  /** A thousand jobs or ten thousand replicas are too much to render on the event loop. */
  private Future<?> send(RoutingContext request, Supplier<JsonNode> body) {
    return renderer
        .executeBlocking(() -> Buffer.buffer(Json.MAPPER.writeValueAsBytes(body.get())), false)
        .onSuccess(
            json -> request.response().putHeader("content-type", "application/json").end(json));
  }
}

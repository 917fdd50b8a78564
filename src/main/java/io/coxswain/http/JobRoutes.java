package io.coxswain.http;

import io.coxswain.history.FailureLogStore;
import io.coxswain.http.auth.Authenticator;
import io.coxswain.http.auth.Caller;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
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

/**
 * Serves the routes under {@code /api/v1} that list, get and watch jobs. They read from the cache.
 * The operator's event loop owns this class.
 */
final class JobRoutes {
  private final HttpBackend backend;
  private final Authenticator authenticator;
  private final JobIndex index;
  private final JobEventStream eventStream;
  private final WorkerExecutor renderer;

  /**
   * Keyed by the job's UID and resourceVersion, so that browsers which poll the same job share one
   * read from the API server.
   */
  private final VertxAsyncCache<String, FailureLogStore.Result> failureLogs =
      new VertxAsyncCache<>(64, Duration.ofSeconds(1), System::nanoTime);

  JobRoutes(
      HttpBackend backend,
      Authenticator authenticator,
      JobEventStream eventStream,
      WorkerExecutor renderer) {
    this.backend = backend;
    this.authenticator = authenticator;
    this.index = JobIndex.over(backend.cache());
    this.eventStream = eventStream;
    this.renderer = renderer;
  }

  void addTo(Router router) {
    router.get("/api/v1/jobs").handler(authenticated(this::list));
    router.get("/api/v1/jobs/:namespace/:kind/:name").handler(authenticated(this::detail));
    router.get("/api/v1/events").handler(authenticated(this::events));
  }

  /**
   * Wraps a route so that it runs only for an authenticated caller, and only once the cache has
   * synced. The route must still check what that caller may see.
   */
  private Handler<RoutingContext> authenticated(
      BiFunction<RoutingContext, Caller, Future<?>> route) {
    return request ->
        authenticate(request)
            .compose(
                caller -> {
                  // A cache that has not synced would report existing jobs as missing.
                  if (!backend.ready().getAsBoolean()) {
                    throw new HttpProblem(503, HttpBackend.NOT_READY);
                  }
                  return route.apply(request, caller);
                })
            .onFailure(request::fail);
  }

  private Future<Caller> authenticate(RoutingContext request) {
    return authenticator.authenticate(
        request.request().getHeader("authorization"),
        request.request().remoteAddress().hostAddress());
  }

  private Future<?> list(RoutingContext request, Caller caller) {
    JobQuery query = JobQuery.parse(parameters(request, JobQuery.PARAMETERS));
    return caller
        .mayList(index.scopes(query.filter()))
        .map(visible -> index.select(query, visible))
        .compose(page -> sendJson(request, page::toJson));
  }

  private Future<?> detail(RoutingContext request, Caller caller) {
    parameters(request, List.of());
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
                sendJson(request, () -> JobView.detail(job, children, backend.retention(), logs)));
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
    JobFilter filter = JobFilter.parse(parameters(request, JobFilter.PARAMETERS));
    eventStream.subscribe(request.request(), caller.name(), filter, () -> authenticate(request));
    return Future.succeededFuture();
  }

  /**
   * Rejects unknown and repeated parameters. Ignoring a misspelled filter would return the wrong
   * jobs.
   */
  private static Map<String, String> parameters(RoutingContext request, List<String> known) {
    Map<String, String> parameters = new HashMap<>();
    for (Map.Entry<String, String> given : request.queryParams()) {
      String name = given.getKey();
      if (!known.contains(name)) {
        String remedy = known.isEmpty() ? "this route takes none" : "use " + Choices.anyOf(known);
        throw new BadParameterException("a parameter", name, remedy);
      }
      if (parameters.put(name, given.getValue()) != null) {
        throw new BadParameterException(name, given.getValue(), "it has a value already");
      }
    }
    return parameters;
  }

  /**
   * Renders on a worker thread, because a thousand jobs or ten thousand replicas would hold up the
   * event loop.
   */
  private Future<?> sendJson(RoutingContext request, Supplier<JsonNode> body) {
    return renderer
        .executeBlocking(() -> Buffer.buffer(Json.MAPPER.writeValueAsBytes(body.get())), false)
        .onSuccess(
            json -> request.response().putHeader("content-type", "application/json").end(json));
  }
}

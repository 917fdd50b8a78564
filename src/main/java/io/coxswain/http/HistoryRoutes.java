package io.coxswain.http;

import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.JobSelection;
import io.coxswain.history.store.UsageReport;
import io.coxswain.history.store.Visibility;
import io.coxswain.http.auth.Caller;
import io.coxswain.view.history.HistoryParameters;
import io.coxswain.view.history.HistoryView;
import io.coxswain.view.history.UsageView;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.List;

/** Serves the routes that list recorded jobs, add up their usage, and follow their outcomes. */
record HistoryRoutes(ApiRequests requests, HistoryAccess history) {

  void addTo(Router router) {
    router.get("/api/v1/history").handler(requests.authenticated(this::page));
    router.get("/api/v1/usage").handler(requests.authenticated(this::usage));
    router.get("/api/v1/outcomes").handler(requests.authenticated(this::outcomes));
  }

  private Future<?> page(RoutingContext request, Caller caller) {
    HistoryParameters parameters = parametersOf(request, HistoryParameters.OF_PAGE);
    return history
        .select(caller, parameters, 0)
        .map(parameters::page)
        .compose(page -> history.read(caller, store -> store.page(page)))
        .compose(
            jobs -> requests.sendJson(request, () -> HistoryView.page(jobs, parameters.limit())));
  }

  private Future<?> usage(RoutingContext request, Caller caller) {
    HistoryParameters parameters = parametersOf(request, HistoryParameters.OF_USAGE);
    boolean csv = parameters.wantsCsv();
    return history
        .select(caller, parameters, 0)
        .map(jobs -> parameters.usage(jobs, Instant.now()))
        .compose(usage -> history.read(caller, store -> new UsageView(usage, store.usage(usage))))
        .compose(
            view -> {
              if (view.report().groups().size() > UsageReport.MAX_GROUPS) {
                throw new HttpProblem(
                    400,
                    "There are more than %d groups. Choose a shorter period, fewer jobs or another groupBy."
                        .formatted(UsageReport.MAX_GROUPS));
              }
              return csv ? sendCsv(request, view) : requests.sendJson(request, view::toJson);
            });
  }

  private Future<Buffer> sendCsv(RoutingContext request, UsageView view) {
    return requests
        .renderer()
        .executeBlocking(() -> Buffer.buffer(view.toCsv()), false)
        .onSuccess(
            csv ->
                request
                    .response()
                    .putHeader("content-type", "text/csv; charset=utf-8")
                    .putHeader("content-disposition", "attachment; filename=usage.csv")
                    .end(csv));
  }

  /**
   * The feed's end is fixed before the rights are checked. Otherwise the first job of a namespace
   * could finish in between, and the cursor would pass it unseen.
   */
  private Future<?> outcomes(RoutingContext request, Caller caller) {
    HistoryParameters parameters = parametersOf(request, HistoryParameters.OF_OUTCOMES);
    String cursor = parameters.outcomeCursor();
    int limit = parameters.limit();
    return history
        .read(caller, HistoryStore::lastOutcome)
        .compose(
            last ->
                history
                    .select(caller, parameters, last)
                    .map(jobs -> requireSomeRight(caller, jobs))
                    .compose(
                        jobs ->
                            history.read(
                                caller, store -> store.outcomes(jobs, cursor, last, limit))))
        .compose(page -> requests.sendJson(request, () -> HistoryView.outcomes(page)));
  }

  /** An empty answer would move a consumer's cursor past outcomes that it cannot see yet. */
  private static JobSelection requireSomeRight(Caller caller, JobSelection jobs) {
    Visibility visible = jobs.visibility();
    if (visible != null && visible.everywhere().isEmpty() && visible.grants().isEmpty()) {
      String where =
          jobs.namespace().isEmpty()
              ? "any namespace that has had jobs"
              : "the namespace " + jobs.namespace();
      throw new HttpProblem(403, caller.name() + " may not list jobs in " + where + ".");
    }
    return jobs;
  }

  private HistoryParameters parametersOf(RoutingContext request, List<String> known) {
    if (requests.backend().history().isEmpty()) {
      throw new HttpProblem(404, HistoryParameters.NOT_CONFIGURED);
    }
    return new HistoryParameters(ApiRequests.parameters(request, known));
  }
}

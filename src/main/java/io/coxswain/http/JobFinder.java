package io.coxswain.http;

import io.coxswain.history.store.RecordedJob;
import io.coxswain.http.auth.Caller;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.MessageText;
import io.coxswain.view.BadParameterException;
import io.coxswain.view.JobFilter;
import io.coxswain.view.JobScope;
import io.coxswain.view.history.HistoryParameters;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the job that a request's path and {@code uid} name, if the caller may get it. */
record JobFinder(HttpBackend backend, HistoryAccess history) {
  private static final Pattern NAME = Pattern.compile("[a-z0-9][-a-z0-9.]{0,252}");

  /** The job that a request asks for. An empty UID means any of that name. */
  record Target(JobScope scope, String name, String uid) {
    static Target of(RoutingContext request, Map<String, String> parameters) {
      String uid = parameters.getOrDefault("uid", "");
      if (!uid.matches("[-\\w]{0,128}")) {
        throw new BadParameterException("uid", uid, "pass a job's metadata.uid");
      }
      return new Target(
          new JobScope(
              JobFilter.kindNamed(request.pathParam("kind")), request.pathParam("namespace")),
          request.pathParam("name"),
          uid);
    }

    @Override
    public String toString() {
      return "%s %s in the namespace %s"
          .formatted(
              scope.kind().name(), MessageText.quote(name), MessageText.quote(scope.namespace()));
    }
  }

  /**
   * A job that was found. Exactly one of {@code live} and {@code recorded} is set.
   *
   * @param namespace where the caller needs any further right. It is empty, for all namespaces, if
   *     the job's own has been deleted
   */
  record Found(@Nullable Job live, @Nullable RecordedJob recorded, String namespace) {}

  /** Checks the permission first, so that a 404 does not reveal which jobs exist. */
  Future<Found> find(Caller caller, Target target, boolean inHistory) {
    return caller
        .mayGet(target.scope(), target.name())
        .compose(
            allowed -> {
              if (!allowed) {
                throw new HttpProblem(403, caller.name() + " may not get the " + target + ".");
              }
              String namespace = target.scope().namespace();
              Optional<Job> live =
                  backend
                      .cache()
                      .job(new JobKey(target.scope().kind().singular(), namespace, target.name()))
                      .filter(job -> target.uid().isEmpty() || job.id().uid().equals(target.uid()));
              if (live.isPresent()) {
                return Future.succeededFuture(new Found(live.get(), null, namespace));
              }
              if (inHistory && backend.history().isEmpty()) {
                throw new HttpProblem(
                    404, notFound(target).getMessage() + " " + HistoryParameters.NOT_CONFIGURED);
              }
              if (!inHistory
                  || !NAME.matcher(namespace).matches()
                  || !NAME.matcher(target.name()).matches()) {
                throw notFound(target);
              }
              return history
                  .read(
                      caller,
                      store ->
                          store.find(target.scope().kind(), namespace, target.name(), target.uid()))
                  .compose(
                      found -> admit(caller, target, found.orElseThrow(() -> notFound(target))));
            });
  }

  /** Completes with a job's record, which a live job may not have yet. */
  Future<Optional<RecordedJob>> recordOf(Caller caller, Found found) {
    Job live = found.live();
    return live == null
        ? Future.succeededFuture(Optional.ofNullable(found.recorded()))
        : history.read(
            caller,
            store ->
                store.find(
                    live.id().kind(), live.id().namespace(), live.id().name(), live.id().uid()));
  }

  static HttpProblem notFound(Target target) {
    return new HttpProblem(
        404,
        "There is no "
            + target
            + (target.uid().isEmpty() ? "." : " with the UID " + target.uid() + "."));
  }

  private Future<Found> admit(Caller caller, Target target, RecordedJob job) {
    String namespace = target.scope().namespace();
    return history
        .isOfPresentNamespace(namespace, job.created())
        .compose(
            present ->
                present
                    ? Future.succeededFuture(new Found(null, job, namespace))
                    : caller
                        .mayGet(target.scope().inAllNamespaces(), target.name())
                        .compose(
                            everywhere ->
                                everywhere
                                    ? Future.succeededFuture(new Found(null, job, ""))
                                    : Future.failedFuture(notFound(target))));
  }
}

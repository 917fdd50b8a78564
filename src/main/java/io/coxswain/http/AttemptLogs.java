package io.coxswain.http;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.coxswain.history.logs.LogSource;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.timeline.StatusFacts;
import io.coxswain.http.auth.Caller;
import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.Job;
import io.coxswain.view.history.HistoryParameters;
import io.coxswain.view.history.HistoryView;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Gathers the logs of one attempt, from the kubelets of the pods that still exist and from the
 * history. The operator's event loop owns it.
 */
final class AttemptLogs {
  private final HttpBackend backend;
  private final HistoryAccess history;
  private final JobFinder finder;

  /** Fair by caller. */
  private final FairTaskQueue reads = new FairTaskQueue(64, 2 * RunLog.MAX_PER_ATTEMPT, 1_024);

  private record Saved(List<RunLog> logs, StatusFacts status) {
    static final Saved NONE = new Saved(List.of(), StatusFacts.NONE);
  }

  AttemptLogs(HttpBackend backend, HistoryAccess history, JobFinder finder) {
    this.backend = backend;
    this.history = history;
    this.finder = finder;
  }

  /**
   * Completes with a task that renders the logs.
   *
   * @param replica empty for those that tell the most
   */
  Future<Supplier<JsonNode>> read(
      Caller caller, JobFinder.Found found, OptionalInt asked, String replica) {
    int current = currentAttempt(found);
    int attempt = asked.orElseGet(() -> current > 0 && !hasBegun(found) ? current - 1 : current);
    if (attempt > current) {
      throw new HttpProblem(
          404, "The job has no attempt %d. Its latest is %d.".formatted(attempt, current));
    }
    Job live = found.live();
    List<LogSource> sources = live == null ? List.of() : sourcesOf(live, attempt, replica);
    if (backend.history().isEmpty()
        && sources.isEmpty()
        && asked.isPresent()
        && attempt < current) {
      throw new HttpProblem(
          404, "The pods of that attempt are gone. " + HistoryParameters.NOT_CONFIGURED);
    }
    Future<List<RunLog>> fresh =
        live == null ? Future.succeededFuture(List.of()) : fromKubelets(caller, live, sources);
    Future<Saved> saved =
        fromHistory(caller, found, attempt)
            // The pods' own logs do not need the database.
            .recover(
                cause ->
                    sources.isEmpty()
                        ? Future.failedFuture(cause)
                        : Future.succeededFuture(Saved.NONE));
    Set<String> blamedNow =
        sources.stream()
            .filter(source -> source.isBlamedBy(requireNonNull(live).status().recovery()))
            .map(source -> source.pod().name())
            .collect(toSet());
    return Future.all(fresh, saved)
        .map(
            unused -> {
              Map<RunLog.Key, RunLog> logs = new HashMap<>();
              Stream.concat(saved.result().logs().stream(), fresh.result().stream())
                  .filter(log -> replica.isEmpty() || log.replica().equals(replica))
                  .forEach(log -> logs.put(log.key(), log));
              Set<RunLog.Key> freshKeys = fresh.result().stream().map(RunLog::key).collect(toSet());
              StatusFacts status = saved.result().status();
              return () ->
                  HistoryView.logs(
                      attempt,
                      logs.values(),
                      key -> blamedNow.contains(key.pod()) || status.blames(attempt, key.pod()),
                      freshKeys);
            });
  }

  private static int currentAttempt(JobFinder.Found found) {
    Job live = found.live();
    return live != null
        ? live.status().recovery().attempt().number()
        : requireNonNull(found.recorded()).detail().path("attempt").asInt(0);
  }

  /** A suspension or a restart begins an attempt, which has no pods for a while. */
  private static boolean hasBegun(JobFinder.Found found) {
    Job live = found.live();
    return live != null
        ? live.status().recovery().attempt().startTime() != null
        : requireNonNull(found.recorded()).detail().hasNonNull("attemptStartTime");
  }

  private List<LogSource> sourcesOf(Job job, int attempt, String replica) {
    return LogSource.podsOf(job, backend.cache().children(job.id().key())).stream()
        .filter(
            pod ->
                pod.incarnation().attempt() == attempt
                    && (replica.isEmpty() || pod.replica().toString().equals(replica)))
        .flatMap(pod -> LogSource.of(job, pod).stream())
        .sorted(LogSource.mostTellingFirst(job, job.status().recovery()))
        .limit(RunLog.MAX_PER_ATTEMPT)
        .toList();
  }

  private Future<List<RunLog>> fromKubelets(Caller caller, Job job, List<LogSource> sources) {
    Instant now = Instant.now();
    List<Future<Optional<RunLog>>> logs =
        sources.stream()
            .map(
                source ->
                    reads.submit(
                        caller.name(),
                        () -> backend.logs().read(job.id().namespace(), source, now)))
            .toList();
    return Future.all(logs)
        .map(unused -> logs.stream().flatMap(log -> log.result().stream()).toList());
  }

  private Future<Saved> fromHistory(Caller caller, JobFinder.Found found, int attempt) {
    if (backend.history().isEmpty()) {
      return Future.succeededFuture(Saved.NONE);
    }
    return finder
        .recordOf(caller, found)
        .compose(
            recorded ->
                recorded
                    .map(
                        job ->
                            history.read(
                                caller,
                                store ->
                                    new Saved(store.logs(job, attempt), job.timeline().status())))
                    .orElse(Future.succeededFuture(Saved.NONE)));
  }
}

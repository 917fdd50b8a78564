package io.coxswain.operator.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.history.FailureLogStore;
import io.coxswain.history.FailureLogStore.Outcome;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.client.ApiClient;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.kube.client.RequiredPermission;
import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.operator.JobWorker;
import io.coxswain.text.Choices;
import io.coxswain.text.LogSanitizer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and stores the logs of failed containers, for all jobs. It has queues of its own: its reads
 * must not wait behind those of stall detection, and a refused write in the shared request queue
 * would withdraw the job's other writes. The operator's event loop owns it.
 */
public final class FailureLogClient {
  /** A launcher and the other ranks can print hundreds of lines after the error. */
  public static final int SEARCHED_LINES = 1000;

  public static final int SEARCHED_BYTES = 128 * 1024;

  private static final Logger LOG = LoggerFactory.getLogger(FailureLogClient.class);
  private static final String NOT_KEPT = "The logs of failed containers are not kept: {}";

  private final ApiClient api;
  private final RunLogReader reader;
  private final JobWorker worker;
  private final FailureLogStore store;

  /** Keyed by node, so that a dead kubelet delays only the reads of its own pods. */
  private final FairTaskQueue reads = new FairTaskQueue(128, 8, 10_000);

  private final FairTaskQueue writes = new FairTaskQueue(16, 8, 1_000);
  private final Map<LogRequest, Future<ApiResponse>> inProgress = new HashMap<>();
  private final Set<Outcome> reported = EnumSet.noneOf(Outcome.class);

  public FailureLogClient(ApiClient api, PodLogTail tail, JobWorker worker) {
    this.api = api;
    this.reader = new RunLogReader(tail);
    this.worker = worker;
    this.store = new FailureLogStore(api);
  }

  /** Warns of a missing CRD or permission before a log is lost to it. The future never fails. */
  public Future<Void> warnIfUnusable(String namespace) {
    List<RequiredPermission> wanted =
        new ArrayList<>(
            RequiredPermission.to(FailureLog.KIND, namespace, "get", "create", "update"));
    wanted.add(new RequiredPermission("get", ChildKind.POD.kind(), "log", namespace));
    return api.send(ApiRequest.get(ApiPaths.group(FailureLog.KIND)))
        .andThen(
            discovery -> {
              if (discovery.result().notFound()) {
                reportOnce(Outcome.NO_CRD, FailureLogStore.CRD_MISSING);
              }
            })
        .compose(unused -> RequiredPermission.missing(api, wanted))
        .andThen(
            missing -> {
              if (missing.succeeded() && !missing.result().isEmpty()) {
                reportOnce(
                    Outcome.FORBIDDEN, "this account may not " + Choices.anyOf(missing.result()));
              }
            })
        .<Void>mapEmpty()
        .otherwiseEmpty();
  }

  /**
   * Reads the printable end of a log, and gives it to a function on a worker thread. The future
   * never fails, and is empty if the log is empty or cannot be read.
   */
  <T> Future<Optional<T>> read(JobId job, LogRequest log, Function<String, T> search) {
    return fetch(job, log)
        .<Optional<T>>compose(
            response ->
                response.ok()
                    ? worker.run(job, () -> printable(response).map(search))
                    : Future.succeededFuture(Optional.empty()))
        .otherwise(
            cause -> {
              // An exception's message could quote the log.
              LOG.warn(
                  "Cannot search the log of the failed pod {} of {}: {}",
                  log.pod(),
                  job,
                  cause.getClass().getName());
              return Optional.empty();
            });
  }

  /**
   * A pass asks for a log both to judge the failure and to store it, and one request serves both.
   */
  private Future<ApiResponse> fetch(JobId job, LogRequest log) {
    Future<ApiResponse> pending = inProgress.get(log);
    if (pending != null) {
      return pending;
    }
    Promise<ApiResponse> answer = Promise.promise();
    inProgress.put(log, answer.future());
    reads
        .submit(log.node(), () -> reader.read(job.namespace(), log))
        .otherwise(full -> ApiResponse.of(429, ""))
        .onSuccess(
            response -> {
              inProgress.remove(log);
              if (!response.ok()) {
                LOG.info(
                    "Cannot read the log of the failed pod {} of {}: {}",
                    log.pod(),
                    job,
                    describe(response.code()));
              }
              answer.complete(response);
            });
    return answer.future();
  }

  private static Optional<String> printable(ApiResponse response) {
    return Optional.of(response.body().toString(UTF_8))
        .filter(unused -> !RunLogReader.isLost(response))
        .map(log -> LogSanitizer.tail(log, SEARCHED_BYTES))
        .filter(log -> !log.isEmpty());
  }

  /** Completes with false if the excerpts were not stored, but another try may succeed. */
  Future<Boolean> save(JobId job, List<Excerpt> excerpts, boolean gang) {
    return writes
        .submit(job.namespace(), () -> store.update(job, log -> log.with(excerpts, gang)))
        .map(
            result -> {
              switch (result.outcome()) {
                case OK -> reported.clear();
                case NO_CRD -> reportOnce(Outcome.NO_CRD, FailureLogStore.CRD_MISSING);
                case FORBIDDEN ->
                    reportOnce(
                        Outcome.FORBIDDEN,
                        "this account may not write %s in %s"
                            .formatted(FailureLog.KIND.resource(), job.namespace()));
                case FAILED ->
                    LOG.debug("Cannot store a log of {}: {}", job, describe(result.code()));
              }
              return result.outcome() != Outcome.FAILED;
            })
        .otherwise(false);
  }

  private void reportOnce(Outcome outcome, String cause) {
    if (reported.add(outcome)) {
      LOG.warn(NOT_KEPT, cause);
    }
  }

  /** Describes a failure without the server's message, which may quote the log. */
  private static String describe(int code) {
    return code <= ApiResponse.NO_ANSWER ? "no answer in time" : "HTTP status " + code;
  }
}

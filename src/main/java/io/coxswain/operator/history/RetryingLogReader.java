package io.coxswain.operator.history;

import io.coxswain.history.logs.LogSource;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairTaskQueue;
import io.coxswain.model.Job;
import io.coxswain.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Optional;

/**
 * Reads logs for the history, and tries again if a kubelet or the API server is slow or briefly
 * down. The operator's event loop owns it.
 */
final class RetryingLogReader {
  /** The GC waits for these tries, so a node that is lost must not have many. */
  static final int MAX_TRIES = 4;

  private static final int MAX_READS = 64;

  /** Neither future fails. */
  record Read(Future<?> firstTry, Future<Optional<RunLog>> log) {}

  private final RunLogReader reader;
  private final ClusterView cluster;
  private final Timers timers;

  /** Keyed by node, so that a dead kubelet delays only the reads of its own pods. */
  private final FairTaskQueue queue = new FairTaskQueue(MAX_READS, 8, 10_000);

  private int requestsInProgress;

  RetryingLogReader(RunLogReader reader, ClusterView cluster, Timers timers) {
    this.reader = reader;
    this.cluster = cluster;
    this.timers = timers;
  }

  boolean isBusy() {
    return requestsInProgress >= MAX_READS;
  }

  Read read(Job job, LogSource source) {
    Future<ApiResponse> first = request(job, source);
    return new Read(first, first.compose(response -> logOrRetry(job, source, response, 1)));
  }

  private Future<ApiResponse> request(Job job, LogSource source) {
    requestsInProgress++;
    return queue
        .submit(source.pod().node(), () -> reader.read(job.id().namespace(), source.request()))
        .otherwise(ApiResponse.CANCELLED)
        .andThen(unused -> requestsInProgress--);
  }

  private Future<Optional<RunLog>> logOrRetry(
      Job job, LogSource source, ApiResponse response, int tries) {
    if (tries == MAX_TRIES || !isTemporaryFailure(response)) {
      return Future.succeededFuture(RunLogReader.logIn(response, source, cluster.now()));
    }
    Promise<Void> pause = Promise.promise();
    timers.after(Durations.backOff(tries, Duration.ofSeconds(30)), pause::complete);
    return pause.future().compose(unused -> retry(job, source, tries + 1));
  }

  /** A request names only the pod, so it would get the log of a later pod or run as well. */
  private Future<Optional<RunLog>> retry(Job job, LogSource earlier, int tries) {
    return LogSource.podsOf(job, cluster.cache().children(job.id().key())).stream()
        .filter(pod -> pod.uid().equals(earlier.pod().uid()))
        .flatMap(pod -> LogSource.of(job, pod).stream())
        .filter(source -> source.request().key().equals(earlier.request().key()))
        .findFirst()
        .map(
            source ->
                request(job, source).compose(response -> logOrRetry(job, source, response, tries)))
        .orElse(Future.succeededFuture(Optional.empty()));
  }

  private static boolean isTemporaryFailure(ApiResponse response) {
    return !response.wasSent()
        || response.code() == ApiResponse.NO_ANSWER
        || response.code() == 401
        || response.code() == 429
        || response.code() >= 500;
  }
}

package io.coxswain.operator.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.operator.JobWorker;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.history.JobHistory;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/**
 * Reads the latest lines of running containers' logs, at a rate that is limited across all jobs.
 * The operator's event loop owns it.
 */
public final class LogActivityReader {
  private static final Duration READ_INTERVAL = Duration.ofMillis(50);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_LINES = 2000;
  private static final int MAX_BYTES = 512 * 1024;

  /** A container runtime stores a line in pieces of at most 16 KiB, so this many always fit. */
  private static final int FEWER_LINES = 30;

  private final OperatorContext operator;
  private final JobWorker worker;
  private Instant nextSlot = Instant.EPOCH;

  public LogActivityReader(OperatorContext operator, JobWorker worker) {
    this.operator = operator;
    this.worker = worker;
  }

  JobHistory history() {
    return operator.history();
  }

  Instant now() {
    return operator.now();
  }

  /** Completes when the rate allows one more read. */
  Future<Void> awaitTurn() {
    Instant now = operator.now();
    Instant slot = Collections.max(List.of(now, nextSlot));
    nextSlot = slot.plus(READ_INTERVAL);
    return Future.future(
        turn -> operator.timers().after(Duration.between(now, slot), turn::complete));
  }

  /** Reads only the time of a log's last line. The future never fails. */
  Future<LogSample> readLastLine(JobId job, LogRequest log) {
    Instant readAt = operator.now();
    return get(job, log, "tailLines=1&limitBytes=64")
        .map(
            response ->
                response.code() == 200
                    ? parseLastLine(readAt, response.body().toString())
                    : LogSample.failed(readAt, response.message()));
  }

  /**
   * Reads the lines that are new since the last read. The limit of bytes cuts off the newest, so if
   * it is reached, a second read asks for fewer lines. The future never fails.
   */
  Future<LogSample> readSteps(JobId job, LogRequest log, ProgressLogFeeder steps) {
    return readSteps(job, log, steps, operator.now(), MAX_LINES);
  }

  private Future<LogSample> readSteps(
      JobId job, LogRequest log, ProgressLogFeeder steps, Instant readAt, int maxLines) {
    String since =
        steps
            .lastSeen()
            .map(
                time ->
                    "&sinceTime="
                        + ApiPaths.encode(time.truncatedTo(ChronoUnit.SECONDS).toString()))
            .orElse("");
    return get(job, log, "tailLines=%s&limitBytes=%s%s".formatted(maxLines, MAX_BYTES, since))
        .compose(
            response -> {
              if (response.code() != 200) {
                return Future.succeededFuture(LogSample.failed(readAt, response.message()));
              }
              boolean cutShort = response.body().length() >= MAX_BYTES;
              Future<LogSample> sample =
                  worker.run(
                      job, () -> steps.accept(readAt, response.body().toString(UTF_8), cutShort));
              return cutShort && maxLines == MAX_LINES
                  ? sample.compose(unused -> readSteps(job, log, steps, readAt, FEWER_LINES))
                  : sample;
            })
        .otherwise(unused -> LogSample.failed(readAt, "the operator could not search it"));
  }

  private Future<ApiResponse> get(JobId job, LogRequest log, String options) {
    String path =
        ApiPaths.object(ChildKind.POD.kind(), job.namespace(), log.pod())
            + "/log?timestamps=true&%s&previous=%s&container=%s"
                .formatted(options, log.previous(), ApiPaths.encode(log.container()));
    return operator.api().send(ApiRequest.get(path).accepting("*/*").withTimeout(TIMEOUT));
  }

  private static LogSample parseLastLine(Instant readAt, String line) {
    Instant time = LogSample.timestampOf(line).orElse(null);
    return time == null && !line.isEmpty()
        ? LogSample.failed(readAt, LogSample.NOT_FOUND)
        : new LogSample(readAt, time, null, false, "");
  }
}

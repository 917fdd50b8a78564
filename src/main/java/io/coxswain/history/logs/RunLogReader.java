package io.coxswain.history.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.Timers;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.PodLogTail;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.WrapperState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Optional;

/** Reads the end of the log of one run of a container from its kubelet. */
public record RunLogReader(PodLogTail tail) {
  /** A kubelet that has lost a log answers with status 200 and this text. */
  private static final String LOG_LOST = "unable to retrieve container logs for ";

  /** Returns a reader of as much as a {@link RunLog} holds. */
  public static RunLogReader of(ApiServerConnection server, Timers timers) {
    return new RunLogReader(PodLogTail.of(server, timers, RunLog.MAX_LINES, RunLog.MAX_BYTES));
  }

  /**
   * The future never fails. A container that restarts in place may do so just before the read, and
   * its log then says so.
   */
  public Future<ApiResponse> read(String namespace, LogRequest log) {
    return tail.read(namespace, log.pod(), log.container(), log.previous())
        .compose(
            response ->
                !log.previous() && startsWith(response, WrapperState.noticeOf(log.run() + 1))
                    ? tail.read(namespace, log.pod(), log.container(), true)
                    : Future.succeededFuture(response));
  }

  /** The future never fails, and is empty if the log cannot be read. */
  public Future<Optional<RunLog>> read(String namespace, LogSource source, Instant now) {
    return read(namespace, source.request()).map(response -> logIn(response, source, now));
  }

  /** Returns empty unless the response holds the log. */
  public static Optional<RunLog> logIn(ApiResponse response, LogSource source, Instant now) {
    return response.ok() && !isLost(response)
        ? Optional.of(logOf(source, response, now))
        : Optional.empty();
  }

  public static boolean isLost(ApiResponse response) {
    return startsWith(response, LOG_LOST);
  }

  private static RunLog logOf(LogSource source, ApiResponse response, Instant now) {
    ObservedPod pod = source.pod();
    PodState.Termination ended = source.ended();
    String text = response.body().toString(UTF_8);
    return new RunLog(
        new RunLog.Key(
            source.attempt(),
            pod.name(),
            pod.incarnation().generation(),
            source.request().container(),
            source.request().run()),
        pod.replica().toString(),
        pod.node(),
        ended == null ? now : requireNonNullElse(ended.time(), now),
        ended == null ? null : Integer.valueOf(ended.effectiveCode()),
        response.body().length() >= RunLog.MAX_BYTES
            || text.chars().filter(each -> each == '\n').count() >= RunLog.MAX_LINES,
        text);
  }

  private static boolean startsWith(ApiResponse response, String text) {
    return response.body().length() >= text.length()
        && response.body().getString(0, text.length()).equals(text);
  }
}

package io.coxswain.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.operator.Scheduler;
import io.vertx.core.Future;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes what the simulated programs log, and serves it as kubelets of varying health do. */
final class SimulatedLogs {
  /** It stands in every error message, and must never leave the logs. */
  static final String SECRET = "hunter2";

  static final int STEP_MILLIS = 60_000;

  /** A program with a bug crashes half-way through the step after this one. */
  static final int LAST_STEP_BEFORE_BUG = 11;

  private static final Pattern SINCE_TIME = Pattern.compile("sinceTime=([^&]+)");
  private static final int HEARTBEAT_MILLIS = 20_000;
  private static final String HUGE = ("warning " + "x".repeat(200) + "\n").repeat(600);

  /** What a failed program printed last. */
  enum LastError {
    NONE(""),
    BUG(traceback("", "KeyError: '" + SECRET + "'")),
    /** The job's {@code retry-on-log} matches this one. */
    FLAKY(traceback("", "OSError: storage is busy, token " + SECRET)),
    /** The job's {@code fatal-on-log} matches this one. */
    FATAL(traceback("", "ValueError: bad dataset " + SECRET)),
    LOST_PEER(
        traceback(
            "  File"
                + " \"/opt/conda/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py\","
                + " line 9, in all_reduce\n"
                + "    work.wait()\n",
            "RuntimeError: [/src/gloo/transport/tcp/pair.cc:547] Connection closed by peer ["
                + SECRET
                + "]:9"));

    private final String text;

    LastError(String text) {
      this.text = text;
    }

    private static String traceback(String innerFrames, String exception) {
      return "Traceback (most recent call last):\n"
          + "  File \"/workspace/train.py\", line 43, in <module>\n"
          + "    train()\n"
          + innerFrames
          + exception
          + "\n";
    }
  }

  private final VirtualClock time;
  private final SimulatedEtcd store;
  private final GroundTruth truth;
  private final SimulatedKubelets kubelets;

  SimulatedLogs(
      VirtualClock time, SimulatedEtcd store, GroundTruth truth, SimulatedKubelets kubelets) {
    this.time = time;
    this.store = store;
    this.truth = truth;
    this.kubelets = kubelets;
  }

  /** Answers a read of a failed container's log: at once, slowly, too late, or not at all. */
  Future<ApiResponse> tail(Scheduler scheduler, String podName, boolean previous) {
    ObjectNode object = store.get(SimulatedEtcd.PODS, podName);
    PodTruth pod = object == null ? null : truth.pods.get(ApiPaths.uidOf(object));
    boolean reliable = pod != null && pod.job.params.hasReliableLogs;
    int delay = time.oneOf(reliable ? List.of(5, 700) : List.of(5, 700, 1990, 2500, 10_000));
    ApiResponse response;
    if (pod == null || !kubelets.isAlive(pod.node) || (!reliable && time.chance(20))) {
      response = ApiResponse.of(time.oneOf(List.of(200, 404, 500)), "");
      if (pod != null) {
        pod.logMayBeUnread = true;
      }
    } else {
      response = ApiResponse.of(200, tailOf(pod, previous));
    }
    return Future.future(log -> scheduler.schedule(delay, () -> log.complete(response)));
  }

  private String tailOf(PodTruth pod, boolean previous) {
    String start = time.chance(1) ? HUGE : "";
    if (pod.wrapper == null) {
      return start + (previous ? pod.previousError : pod.error).text;
    }
    PodTruth run = pod.wrapper.logOf(previous);
    return run == null ? WrapperState.noticeOf(pod.wrapper.restarts) : start + run.error.text;
  }

  /** Answers a read of a running container's latest lines. */
  ApiResponse latestLines(JsonNode object, String query) {
    PodTruth pod = truth.pods.get(ApiPaths.uidOf(object));
    if (pod == null || !kubelets.isAlive(pod.node)) {
      return ApiResponse.of(500, "no route to the kubelet");
    }
    if (pod.wrapper == null) {
      return latestLines(pod, query);
    }
    PodTruth run = pod.wrapper.logOf(query.contains("previous=true"));
    return run == null
        ? ApiResponse.of(200, "")
        : latestLines(run, query.replace("previous=true", "previous=false"));
  }

  private ApiResponse latestLines(PodTruth pod, String query) {
    if (pod.startedAt == null || (query.contains("previous=true") && pod.restarts == 0)) {
      return ApiResponse.of(400, "the container has had no such run");
    }
    if (pod.runsSshd()) {
      return ApiResponse.of(200, "");
    }
    if (query.contains("tailLines=1&")) {
      return ApiResponse.of(200, requireNonNullElse(pod.silentSince, time.timestamp(0)) + " step");
    }
    Matcher sinceTime = SINCE_TIME.matcher(query);
    long since =
        sinceTime.find()
            ? Instant.parse(URLDecoder.decode(sinceTime.group(1), UTF_8)).toEpochMilli()
            : 0;
    return ApiResponse.of(
        200,
        query.contains("previous=true")
            ? linesOf(pod, pod.previousRunStartedAt, pod.runStartedAt, since)
            : linesOf(pod, pod.runStartedAt, Math.min(time.millis(), pod.stoppedAt), since));
  }

  /** Each run begins at step 0. A thread goes on logging a heartbeat when the program hangs. */
  private static String linesOf(PodTruth pod, long start, long end, long since) {
    long hungAt =
        pod.silentSince == null
            ? Long.MAX_VALUE
            : Instant.parse(pod.silentSince).toEpochMilli() + 999;
    StringBuilder lines = new StringBuilder();
    for (long at = start; at <= end; at += HEARTBEAT_MILLIS) {
      if (at >= since) {
        boolean isStep = (at - start) % STEP_MILLIS == 0 && at <= hungAt;
        lines
            .append(Instant.ofEpochMilli(at))
            .append(
                isStep ? " step " + (at - start) / STEP_MILLIS + " loss 0.5\n" : " heartbeat\n");
      }
    }
    return lines.toString();
  }
}

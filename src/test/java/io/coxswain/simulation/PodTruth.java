package io.coxswain.simulation;

import io.coxswain.cache.ChildDecoder;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.text.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Records what really happened to one pod of a job. */
final class PodTruth {
  /** What ended a pod first. It stays NONE if that was the operator. */
  enum EndCause {
    NONE,
    SUCCEEDED,
    FAILED,
    DISRUPTED,
    EVICTED_FOR_PRESSURE
  }

  final String name;
  final JobTruth job;
  final Replica replica;
  final PodIncarnation incarnation;
  final String restartPolicy;
  final List<String> containers;
  final long createdAt;

  /** Its create landed after the job had moved on, which no operator can prevent. */
  final boolean late;

  EndCause endCause = EndCause.NONE;
  long endedAt;
  int exitCode;
  int restarts;
  String node = "";
  String startedAt;
  String silentSince;
  boolean running;
  boolean ended;
  boolean releasedByOperator;
  boolean disruptedWhileStopping;
  boolean scaledAway;
  boolean gone;
  long firstRanAt = Long.MAX_VALUE;
  long stoppedAt = Long.MAX_VALUE;

  /** The peer whose loss made this pod exit with 0 before its work was finished. */
  PodTruth cutShortBy;

  /** Something hid why it ended, such as a disruption in the same second. */
  boolean ambiguous;

  SimulatedLogs.LastError error = SimulatedLogs.LastError.NONE;
  SimulatedLogs.LastError previousError = SimulatedLogs.LastError.NONE;
  long runStartedAt;
  long previousRunStartedAt;

  /** The {@code lastState} of its containers. */
  ObjectNode lastExit;

  /** When a run that its kubelet retried first ended with an error that is fatal for its job. */
  long fatalRunEndedAt = Long.MAX_VALUE;

  /** Set if the pod restarts in place. The attempts that it joins all share it. */
  SimulatedWrapper wrapper;

  /** The peer whose end made this pod fail. */
  PodTruth victimOf;

  /** It is a launcher whose init container runs. */
  boolean awaitsWorkers;

  /** The pods in which this launcher started its ranks. */
  List<PodTruth> workers = List.of();

  /** The worker without which this launcher cannot finish its work. */
  PodTruth lostWorker;

  /** When a status gave it a verdict and retired it, in an attempt that went on. */
  long replacedAloneAt = Long.MAX_VALUE;

  /** The operator knew then how it had ended, so a launcher's failure that follows is free. */
  boolean explainsLauncher;

  /** It was deleted, or its node died, so that a read of its log could fail. */
  boolean logMayBeUnread;

  PodTruth(JsonNode pod, JobTruth job, long now) {
    this(
        pod,
        job,
        now,
        pod.at("/spec/containers").valueStream().map(each -> Json.text(each, "name")).toList());
  }

  private PodTruth(JsonNode pod, JobTruth job, long now, List<String> containers) {
    JsonNode metadata = pod.path("metadata");

    this.job = job;
    name = ApiPaths.nameOf(pod);
    replica = ChildDecoder.replicaOf(metadata).orElseThrow();
    incarnation = PodIncarnation.parse(Json.text(metadata.path("annotations"), Labels.INCARNATION));
    restartPolicy =
        SimulatedWrapper.isIn(pod) ? "Never" : Json.text(pod.path("spec"), "restartPolicy");
    this.containers = containers;
    createdAt = now;
    late =
        job.isRetired(this) || job.status.state().isFinal() || job.recordedAt.containsKey(replica);
  }

  /** The record of the same pod, once it has joined a later attempt. */
  PodTruth inNextAttempt(JsonNode pod, long now) {
    PodTruth next = new PodTruth(pod, job, now, containers);
    next.node = node;
    next.wrapper = wrapper;
    return next;
  }

  void recordEnd(EndCause end, long now) {
    if (endCause == EndCause.NONE && !releasedByOperator) {
      endCause = end;
      endedAt = now;
    } else if (end != EndCause.FAILED && end != EndCause.SUCCEEDED) {
      // A pod that is slow to stop is reported to have ended up to a second after it failed.
      ambiguous |=
          now - (stoppedAt == Long.MAX_VALUE ? endedAt : Math.max(endedAt, stoppedAt)) < 1000;
      disruptedWhileStopping |= endCause == EndCause.NONE;
    }
  }

  /** Whether it may be replaced for free, because its wrapper has not got to run its program. */
  boolean mayHaveFailedToRestart() {
    return wrapper != null && firstRanAt == Long.MAX_VALUE && wrapper.isDown();
  }

  boolean isLauncher() {
    return replica.role().equals("launcher");
  }

  boolean isInitializer() {
    return replica.equals(JobParameters.INITIALIZER);
  }

  boolean runsSshd() {
    return job.params.runsSshd(replica);
  }

  boolean wasReplacedAlone() {
    return replacedAloneAt != Long.MAX_VALUE;
  }

  /** A create that lands twice makes two pods of one incarnation, and only one gets a verdict. */
  boolean hasDuplicate() {
    return job.pods.stream()
        .anyMatch(
            other ->
                other != this && other.name.equals(name) && other.incarnation.equals(incarnation));
  }

  boolean hadFatalRun() {
    return fatalRunEndedAt != Long.MAX_VALUE;
  }

  boolean wasDisrupted() {
    return endCause == EndCause.DISRUPTED
        || (endCause == EndCause.FAILED && job.params.isAuxiliary(replica));
  }

  /** Whether the operator had every chance to read its log before judging it. */
  boolean logWasReadable() {
    return job.params.hasReliableLogs && !logMayBeUnread && !gone;
  }

  boolean matchesFatalPattern() {
    return job.params.hasLogPatterns
        && endCause == EndCause.FAILED
        && error == SimulatedLogs.LastError.FATAL;
  }

  /** Whether its end may fail the job, however many retries are left. */
  boolean mayBePermanent() {
    JobParameters params = job.params;
    if (endCause != EndCause.FAILED) {
      return !params.retries(params.failsOnDisruption ? 1 : 137);
    }
    boolean retriedByPattern =
        params.hasLogPatterns
            && params.restartPolicy.equals("ExitCode")
            && error == SimulatedLogs.LastError.FLAKY
            && logWasReadable();
    return matchesFatalPattern() || (!params.retries(exitCode) && !retriedByPattern);
  }

  /** Returns whether the way it ended can cost the job a retry or fail it. */
  boolean mayCost() {
    boolean followsFromLoss = isLauncher() && victimOf != null && victimOf.explainsLauncher;
    return !job.params.isAuxiliary(replica)
        && !(followsFromLoss && !(job.params.failsOnDisruption && (ambiguous || gone)))
        && (endCause == EndCause.FAILED
            || endCause == EndCause.EVICTED_FOR_PRESSURE
            || (job.params.failsOnDisruption && (endCause != EndCause.NONE || gone)));
  }

  @Override
  public String toString() {
    return "%s (%s, %s)".formatted(name, incarnation, endCause);
  }
}

package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ProgressStatus;
import io.coxswain.simulation.PodTruth.EndCause;
import io.coxswain.simulation.SimulatedApiServer.Call;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Checks each of the operator's writes against what really happened, just before it lands. */
final class InvariantChecker {
  /**
   * How outdated a write can be when it lands, given the lag of a watch and of the write itself.
   */
  static final int MAX_STALENESS_MILLIS = 3 * OperatorProcess.MAX_LAG_MILLIS;

  private static final int MAX_REQUESTS = 20_000;

  private final VirtualClock time;
  private final GroundTruth truth;
  private final SimulatedKubelets kubelets;
  private final StatusAuditor auditor;
  private final CauseAuditor causes;
  private final InputAuditor inputs;
  private boolean passFailed;
  private Object lastWrite;
  private int calls;

  InvariantChecker(
      VirtualClock time, SimulatedEtcd store, GroundTruth truth, SimulatedKubelets kubelets) {
    this.time = time;
    this.truth = truth;
    this.kubelets = kubelets;
    this.auditor = new StatusAuditor(time, truth);
    this.causes = new CauseAuditor(truth);
    this.inputs = new InputAuditor(time, store);
  }

  /** The last request that was sent to change a child, or the last status that was stored. */
  Object lastWrite() {
    return lastWrite;
  }

  /**
   * Remembers a failed pass until the step ends, because a future would swallow an exception here.
   */
  void onPass(long waitedNanos, long tookNanos, boolean failed) {
    passFailed |= failed;
  }

  void afterStep() {
    if (passFailed) {
      throw new AssertionError("A pass threw an exception, which the log shows");
    }
  }

  void onRequest(Call call) {
    Invariant.CONVERGES.require(++calls < MAX_REQUESTS, "requests never end", call);
    inputs.auditRequest(call);
    lastWrite = call.isWrite() && !call.method().equals("PUT") ? call : lastWrite;
  }

  void checkStatus(JsonNode object, JsonNode stored) {
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    JobStatus next = Json.read(job.params.framework.statusFormat().read(stored), JobStatus.class);
    auditor.auditPublicConditions(job, next, stored);
    if (job.status.state().isFinal()) {
      Invariant.ONE_OUTCOME.require(
          next.equals(
                  job.status.withRecovery(
                      job.status.recovery().withWarnings(next.recovery().warnings())))
              && !next.equals(job.status),
          "a finished job's status was rewritten",
          job);
      job.status = next;
      return;
    }
    auditProgressWrite(job, next);
    auditor.audit(job, next);
    causes.audit(job, next);
    AttemptStatus attempt = next.recovery().attempt();
    if (attempt.number() != job.status.recovery().attempt().number()) {
      job.recordedAt.keySet().retainAll(Set.of(JobParameters.INITIALIZER));
    } else {
      noteReplacements(job, next);
    }
    if (job.firstSnapshot.isEmpty()) {
      job.firstSnapshot = next.recovery().snapshot();
    }
    attempt
        .succeeded()
        .members()
        .forEach(replica -> job.recordedAt.putIfAbsent(replica, time.millis()));
    // A status that begins an attempt is also the verdict on the one before.
    int firstJudged = job.status.recovery().attempt().number();
    job.status = next;
    List<Replica> wanted = job.params.replicas();
    job.pods.stream()
        .filter(pod -> pod.incarnation.attempt() >= firstJudged)
        .forEach(pod -> pod.scaledAway |= !wanted.contains(pod.replica));
  }

  private void noteReplacements(JobTruth job, JobStatus next) {
    for (PodTruth pod : job.retiredBy(next)) {
      if (pod.endCause != EndCause.NONE
          && pod.endCause != EndCause.SUCCEEDED
          && job.params.replicas().contains(pod.replica)) {
        pod.replacedAloneAt = time.millis();
        pod.explainsLauncher = truth.isUnambiguous(pod);
      }
    }
  }

  /** A status that only reports a step is the one write that goes on, once a minute at most. */
  private void auditProgressWrite(JobTruth job, JobStatus next) {
    ProgressStatus last = job.status.recovery().progress();
    ProgressStatus latest = next.recovery().progress();
    if (last == null || latest == null || latest.equals(last) || latest.stepsPerSecond() == 0) {
      lastWrite = next;
      return;
    }
    Invariant.CONVERGES.require(
        !latest.time().isBefore(last.time().plusSeconds(60)), "a step was written too soon", job);
  }

  void checkCreate(Call call) {
    JobTruth job = truth.jobs.get(SimulatedEtcd.ownerOf(call.body()));
    if (!call.resource().equals(SimulatedEtcd.PODS) || job.deleted) {
      return;
    }
    PodTruth pod = new PodTruth(call.body(), job, time.millis());
    inputs.auditPod(pod, call.body());
    checkNewPod(pod);
  }

  /** Checks a pod that is created, or that joins an attempt in place of a new one. */
  private void checkNewPod(PodTruth pod) {
    JobTruth job = pod.job;
    Long recordedAt = job.recordedAt.get(pod.replica);
    Invariant.NO_RERUN.require(
        recordedAt == null || time.millis() < recordedAt + MAX_STALENESS_MILLIS,
        "a replica that was done got a new pod",
        pod);
    if (!job.params.isGang() || pod.late) {
      return;
    }
    for (PodTruth other : job.existingPods()) {
      Invariant.NO_OVERLAP.require(
          other.late
              || job.keepsForItsLog(other)
              || other.incarnation.attempt() >= pod.incarnation.attempt()
              || (other.wrapper != null && !other.running),
          "a pod was created beside one of an earlier attempt",
          pod,
          other);
    }
    auditor.auditRefund(job, pod.incarnation.attempt() - 1);
  }

  void checkPatch(Call call, JsonNode object, JsonNode patched) {
    Invariant.NO_EARLY_DELETE.require(
        truth.jobs.containsKey(SimulatedEtcd.ownerOf(object)),
        "another owner's object was changed",
        call);
    if (!call.resource().equals(SimulatedEtcd.PODS)) {
      return;
    }
    PodTruth pod = truth.pods.get(ApiPaths.uidOf(object));
    if (!patched.path("spec").has("activeDeadlineSeconds")) {
      checkCommand(pod, patched);
      return;
    }
    // The operator may have last seen the wrapper just before it started its program.
    boolean isIdle =
        pod.wrapper != null
            && (!pod.running || time.millis() - MAX_STALENESS_MILLIS < pod.firstRanAt)
            && pod.job.status.state().isFinal();
    Invariant.NO_EARLY_DELETE.require(isIdle || mayBeStopped(pod), "a pod was stopped early", pod);
    pod.releasedByOperator = true;
  }

  private void checkCommand(PodTruth pod, JsonNode patched) {
    PodTruth next = pod.inNextAttempt(patched, time.millis());
    if (!next.incarnation.equals(pod.incarnation) && !pod.job.deleted) {
      checkNewPod(next);
    } else if (Json.text(patched.at("/metadata/annotations"), Labels.WRAPPER_COMMAND)
        .startsWith("stop")) {
      Invariant.NO_EARLY_DELETE.require(
          pod.job.isRetired(pod), "a program was stopped before its verdict was stored", pod);
      pod.releasedByOperator = true;
    }
  }

  void checkDelete(Call call, JsonNode object, boolean forced) {
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    if (job != null) {
      Integer ttl = job.params.ttlSeconds;
      Invariant.NO_EARLY_DELETE.require(
          ttl != null
              && job.status
                  .finishedAt()
                  .filter(end -> !time.instant().isBefore(end.plusSeconds(ttl)))
                  .isPresent(),
          "a job was deleted before it expired",
          job);
      return;
    }
    JobTruth owner = truth.jobs.get(SimulatedEtcd.ownerOf(object));
    Invariant.NO_EARLY_DELETE.require(owner != null, "another owner's object was deleted", call);
    Invariant.NO_EARLY_DELETE.require(
        !call.resource().equals(SimulatedEtcd.CLAIMS), "a claim was deleted", call);
    if (call.resource().equals(SimulatedEtcd.PODS)) {
      checkDelete(truth.pods.get(ApiPaths.uidOf(object)), forced);
      return;
    }
    boolean needed =
        call.resource().equals(SimulatedEtcd.GROUPS)
            || call.resource().equals(SimulatedEtcd.CONFIG_MAPS)
            || owner.params.services().contains(call.name());
    Invariant.NO_EARLY_DELETE.require(
        !needed
            || owner.params.suspended
            || owner.status.state().isFinal()
            || time.millis() < owner.editedAt + 2 * MAX_STALENESS_MILLIS,
        "a job lost something that it needs",
        call);
  }

  private void checkDelete(PodTruth pod, boolean forced) {
    JobTruth job = pod.job;
    String policy = job.params.cleanPodPolicy;
    boolean unrecorded = !job.status.recovery().attempt().launched().contains(pod.replica);
    // The operator may have last seen the pod just before it ended.
    boolean wasLive =
        !pod.ended
            || pod.endCause == EndCause.NONE
            || time.millis() < pod.endedAt + MAX_STALENESS_MILLIS;
    boolean cleanedUp =
        job.status.state().isFinal()
            && ((policy.equals("All") && (wasLive || !pod.isLauncher()))
                || (wasLive
                    && (policy.equals("Running")
                        || unrecorded
                        || (pod.wrapper != null
                            && time.millis() - MAX_STALENESS_MILLIS < pod.firstRanAt)
                        || job.status.recovery().released()
                        || (policy.isEmpty() && job.params.isPaddle())
                        || (mayBeStopped(pod)
                            && time.millis() - MAX_STALENESS_MILLIS < pod.firstRanAt))));
    boolean hasLogToKeep =
        job.keepsForItsLog(pod)
            && pod.endCause == EndCause.SUCCEEDED
            && !wasLive
            && kubelets.isAlive(pod.node)
            && !pod.hasDuplicate();
    Invariant.NO_EARLY_DELETE.require(
        (job.isRetired(pod) && !hasLogToKeep) || pod.late || cleanedUp,
        "a pod was deleted before its verdict was stored",
        pod);
    Invariant.NO_EARLY_DELETE.require(
        !forced || mayBeForced(pod), "a pod was forced off a node that was not lost", pod);
    pod.releasedByOperator = true;
  }

  private boolean mayBeStopped(PodTruth pod) {
    JobTruth job = pod.job;
    if (job.status.state() == JobState.FAILED) {
      return job.params.cleanPodPolicy.isEmpty()
          || job.params.deadlineSeconds != null
          || job.params.watchesForStalls;
    }
    return job.status.state() == JobState.SUCCEEDED
        && job.params.cleanPodPolicy.isEmpty()
        && (pod.runsSshd() || job.hasWaitedToFinish(job.status, time.millis()));
  }

  /**
   * Without a lost-node timeout, a pod may be force-deleted only if its process is known to have
   * ended, or if its peers stopped five minutes ago.
   */
  private boolean mayBeForced(PodTruth pod) {
    JobTruth job = pod.job;
    if (!job.params.unannotated) {
      return kubelets.hasBeenDeadFor(
          pod.node, SimulatedKubelets.SILENCE_SECONDS + JobParameters.LOST_NODE_SECONDS - 1);
    }
    long fiveMinutesAgo = time.millis() - 299_000;
    boolean peersHaveStopped =
        job.podsOfAttempt(pod.incarnation.attempt()).stream()
            .filter(
                peer ->
                    kubelets.isAlive(peer.node) && peer.firstRanAt < fiveMinutesAgo && !peer.late)
            .allMatch(
                peer ->
                    peer.stoppedAt < fiveMinutesAgo
                        || (peer.gone && peer.stoppedAt == Long.MAX_VALUE));
    return kubelets.hasBeenDeadFor(pod.node, SimulatedKubelets.SILENCE_SECONDS - 1)
        && (kubelets.isFenced(pod.node)
            || pod.ended
            || (pod.wrapper != null && pod.firstRanAt == Long.MAX_VALUE)
            || (job.params.isInGang(pod.replica)
                && peersHaveStopped
                && kubelets.hasBeenDeadFor(pod.node, 299)));
  }
}

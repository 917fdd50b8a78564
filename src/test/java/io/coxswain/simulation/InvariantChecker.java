package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.simulation.ModelApi.Call;
import io.coxswain.simulation.PodTruth.Fate;
import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;

/** Holds each of the operator's writes against the truth, just before it lands. */
final class InvariantChecker {
  /** How far out of date a write can be when it lands: the lag of a watch, and its own journey. */
  static final int STALE = 3 * OperatorProcess.LONGEST_LAG;

  private static final int ENDLESS = 20_000;

  private final Timeline time;
  private final GroundTruth truth;
  private final Kubelets kubelets;
  private final StatusAuditor accounts;
  private Throwable fault;
  private Call lastWrite;
  private int calls;

  InvariantChecker(Timeline time, GroundTruth truth, Kubelets kubelets) {
    this.time = time;
    this.truth = truth;
    this.kubelets = kubelets;
    this.accounts = new StatusAuditor(time, truth);
  }

  Call lastWrite() {
    return lastWrite;
  }

  /** Kept until the step ends, since a future would swallow it. */
  void threw(Throwable thrown) {
    fault = thrown;
  }

  void afterStep() {
    if (fault != null) {
      throw new AssertionError("A pass threw", fault);
    }
  }

  void heard(Call call) {
    Invariant.CONVERGES.require(++calls < ENDLESS, "requests never end", call);
    lastWrite = call.isWrite() ? call : lastWrite;
  }

  void stores(JsonNode object, JsonNode stored) {
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    JobStatus next = Json.read(stored, JobStatus.class);
    accounts.audit(job, next);
    AttemptStatus attempt = next.recovery().attempt();
    if (attempt.number() != job.status.recovery().attempt().number()) {
      job.recordedAt.clear();
    }
    attempt
        .succeeded()
        .members()
        .forEach(replica -> job.recordedAt.putIfAbsent(replica, time.millis()));
    job.status = next;
    job.podsOfAttempt(attempt.number())
        .forEach(pod -> pod.scaledAway |= !job.wish.replicas().contains(pod.replica));
  }

  void creates(Call call) {
    JobTruth job = truth.jobs.get(Store.ownerOf(call.body()));
    if (!call.resource().equals(Store.PODS) || job.deleted) {
      return;
    }
    PodTruth pod = new PodTruth(call.body(), job, time.millis());
    Long recordedAt = job.recordedAt.get(pod.replica);
    Invariant.NO_RERUN.require(
        recordedAt == null || time.millis() < recordedAt + STALE,
        "a replica that was done got a new pod",
        pod);
    if (!job.wish.isGang() || pod.late) {
      return;
    }
    for (PodTruth other : job.existingPods()) {
      Invariant.NO_OVERLAP.require(
          other.late || other.incarnation.attempt() >= pod.incarnation.attempt(),
          "a pod was created beside one of an earlier attempt",
          pod,
          other);
    }
    accounts.auditRefund(job, pod.incarnation.attempt() - 1);
  }

  void patches(Call call, JsonNode object) {
    Invariant.NO_EARLY_DELETE.require(
        truth.jobs.containsKey(Store.ownerOf(object)), "a stranger's object was changed", call);
    if (call.resource().equals(Store.PODS)) {
      PodTruth pod = truth.pods.get(ApiPaths.uidOf(object));
      Invariant.NO_EARLY_DELETE.require(mayBeStopped(pod), "a pod was stopped early", pod);
      pod.releasedByOperator = true;
    }
  }

  void deletes(Call call, JsonNode object, boolean forced) {
    JobTruth job = truth.jobs.get(ApiPaths.uidOf(object));
    if (job != null) {
      Integer ttl = job.wish.ttlSeconds;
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
    JobTruth owner = truth.jobs.get(Store.ownerOf(object));
    Invariant.NO_EARLY_DELETE.require(owner != null, "a stranger's object was deleted", call);
    if (call.resource().equals(Store.PODS)) {
      deletes(truth.pods.get(ApiPaths.uidOf(object)), forced);
      return;
    }
    boolean needed =
        call.resource().equals(Store.GROUPS) || owner.wish.services().contains(call.name());
    Invariant.NO_EARLY_DELETE.require(
        !needed
            || owner.wish.suspended
            || owner.status.state().isFinal()
            || time.millis() < owner.editedAt + 2 * STALE,
        "a job lost something that it needs",
        call);
  }

  private void deletes(PodTruth pod, boolean forced) {
    JobTruth job = pod.job;
    String policy = job.wish.cleanPodPolicy;
    boolean unrecorded = !job.status.recovery().attempt().launched().contains(pod.replica);
    // The operator's last look at a pod may be from just before it ended.
    boolean wasLive = !pod.ended || pod.fate == Fate.NONE || time.millis() < pod.fateAt + STALE;
    boolean cleanedUp =
        job.status.state().isFinal()
            && (policy.equals("All")
                || (wasLive
                    && (policy.equals("Running")
                        || unrecorded
                        || job.status.recovery().released()
                        || (policy.isEmpty() && job.wish.isPaddle())
                        || (mayBeStopped(pod) && time.millis() - STALE < pod.firstRanAt))));
    Invariant.NO_EARLY_DELETE.require(
        job.isRetired(pod) || pod.late || cleanedUp,
        "a pod was deleted before its verdict was stored",
        pod);
    Invariant.NO_EARLY_DELETE.require(
        !forced || mayBeForced(pod), "a pod was forced off a node that was not lost", pod);
    pod.releasedByOperator = true;
  }

  private boolean mayBeStopped(PodTruth pod) {
    JobTruth job = pod.job;
    if (job.status.state() == JobState.FAILED) {
      return job.wish.cleanPodPolicy.isEmpty()
          || job.wish.deadlineSeconds != null
          || job.wish.watchesForStalls;
    }
    return job.status.state() == JobState.SUCCEEDED
        && job.wish.cleanPodPolicy.isEmpty()
        && job.hasWaitedToFinish(job.status, time.millis());
  }

  /** With no annotation, the pod's process must be known to be off, or be without peers. */
  private boolean mayBeForced(PodTruth pod) {
    JobTruth job = pod.job;
    if (!job.wish.plain) {
      return kubelets.hasBeenDeadFor(
          pod.node, Kubelets.SILENCE_SECONDS + JobRequest.LOST_NODE_SECONDS - 1);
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
    return kubelets.hasBeenDeadFor(pod.node, Kubelets.SILENCE_SECONDS - 1)
        && (kubelets.isFenced(pod.node)
            || pod.ended
            || (job.wish.isInGang(pod.replica)
                && peersHaveStopped
                && kubelets.hasBeenDeadFor(pod.node, 299)));
  }
}

package io.coxswain.simulation;

import io.coxswain.model.Replica;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records what really happened to one job, so that its stored status can be checked against it. */
final class JobTruth {
  final JobParameters params;
  final List<PodTruth> pods = new ArrayList<>();

  /** When the stored status first said that a replica of the present attempt had succeeded. */
  final Map<Replica, Long> recordedAt = new HashMap<>();

  /** The attempts whose restart cost a retry that has not been given back. */
  final Set<Integer> chargedAttempts = new HashSet<>();

  /** The attempts in which a pod succeeded before a member's requested pod had been created. */
  final Set<Integer> attemptsShortOfAMember = new HashSet<>();

  JobStatus status = Json.read(Json.object(), JobStatus.class);
  String firstSnapshot = "";
  boolean wasSuspended;
  long editedAt;
  boolean deleted;

  /** Each run of its program crashes at the same step. */
  boolean hasBug;

  /** No wrapper can run in its image. */
  boolean lacksShell;

  JobTruth(JobParameters params) {
    this.params = params;
  }

  List<PodTruth> podsOfAttempt(int attempt) {
    return pods.stream().filter(pod -> pod.incarnation.attempt() == attempt).toList();
  }

  /** The pods whose ends can still restart or fail the whole attempt. */
  List<PodTruth> undecidedPodsOf(int attempt) {
    return podsOfAttempt(attempt).stream().filter(pod -> !pod.wasReplacedAlone()).toList();
  }

  boolean isInitialized() {
    return recordedAt.containsKey(JobParameters.INITIALIZER);
  }

  /** An initializer's success outlives its attempt, and so does its pod. */
  boolean keepsForItsLog(PodTruth pod) {
    return pod.isInitializer() && pod.ended && isInitialized();
  }

  List<PodTruth> existingPods() {
    return pods.stream().filter(pod -> !pod.gone).toList();
  }

  /** Whether the other replicas have had their time since one that decides success succeeded. */
  boolean hasWaitedToFinish(JobStatus stored, long now) {
    return podsOfAttempt(stored.recovery().attempt().number()).stream()
        .filter(pod -> params.decides(pod.replica) && pod.endCause == PodTruth.EndCause.SUCCEEDED)
        .anyMatch(pod -> now >= pod.endedAt + (JobParameters.FINISH_SECONDS - 1) * 1000L);
  }

  boolean isRetired(PodTruth pod) {
    return pod.incarnation.compareTo(incarnationIn(status, pod.replica)) < 0;
  }

  /** The pods that the stored status has not retired, and the next one does. */
  List<PodTruth> retiredBy(JobStatus next) {
    return pods.stream()
        .filter(
            pod ->
                !isRetired(pod) && pod.incarnation.compareTo(incarnationIn(next, pod.replica)) < 0)
        .toList();
  }

  private static PodIncarnation incarnationIn(JobStatus status, Replica replica) {
    AttemptStatus attempt = status.recovery().attempt();
    AttemptStatus.ReplicaHistory history = attempt.replaced().get(replica.toString());
    return new PodIncarnation(attempt.number(), history == null ? 0 : history.generation());
  }

  @Override
  public String toString() {
    return params.framework.kind().name() + " " + params.name;
  }
}

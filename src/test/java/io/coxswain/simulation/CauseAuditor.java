package io.coxswain.simulation;

import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.simulation.PodTruth.EndCause;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Audits the causes that a status gives against what the pods really did and logged. */
final class CauseAuditor {
  private final GroundTruth truth;

  CauseAuditor(GroundTruth truth) {
    this.truth = truth;
  }

  void audit(JobTruth job, JobStatus next) {
    RecoveryStatus before = job.status.recovery();
    RecoveryStatus after = next.recovery();
    Invariant.RIGHT_CAUSE.require(
        Stream.concat(Stream.of(next.cause()), after.history().stream().map(Restart::cause))
            .noneMatch(text -> text.contains(SimulatedLogs.SECRET)),
        "the status quotes a log",
        job);
    Invariant.EXACT_RETRIES.require(
        after.containerExits()
            <= job.pods.stream().mapToInt(pod -> pod.restarts * pod.containers.size()).sum(),
        "a kubelet's restart was recorded twice",
        job);
    List<PodTruth> pods = job.podsOfAttempt(before.attempt().number());
    if (next.state() == JobState.FAILED && after.reason() == ReasonCode.FAILED_AFTER_TRAINING) {
      blamedBy(next.cause(), pods).ifPresent(this::auditFailureAfterTraining);
    } else if (next.state() == JobState.FAILED && after.reason().blamesPeer()) {
      blamedBy(next.cause(), pods).ifPresent(pod -> auditVictim(pod, true));
    } else if (after.attempt().number() > before.attempt().number()
        && after.retries() > before.retries()) {
      Restart restart = after.history().get(after.history().size() - 1);
      if (restart.reason() != ReasonCode.STALLED) {
        blamedBy(restart.cause(), pods).ifPresent(pod -> auditRestart(pod, restart));
      }
    }
  }

  private void auditRestart(PodTruth blamed, Restart restart) {
    auditVictim(blamed, restart.reason().blamesPeer());
    Invariant.RIGHT_CAUSE.require(
        !blamed.matchesFatalPattern() || !blamed.logWasReadable() || !truth.isUnambiguous(blamed),
        "a fatal error was retried",
        blamed);
  }

  /** A victim whose log could not be read looks like a culprit, so it may be blamed. */
  private void auditVictim(PodTruth blamed, boolean knownAsVictim) {
    PodTruth culprit = blamed.victimOf;
    boolean culpritWasVisible =
        culprit != null
            && culprit.endCause == EndCause.FAILED
            && culprit.victimOf == null
            && !culprit.late
            && !culprit.scaledAway
            && !culprit.logMayBeUnread
            && truth.isUnambiguous(culprit)
            && culprit.job.params.replicas().contains(culprit.replica);
    Invariant.RIGHT_CAUSE.require(
        !culpritWasVisible || !(knownAsVictim || blamed.logWasReadable()),
        "a victim was blamed in place of its culprit",
        blamed,
        culprit);
  }

  private void auditFailureAfterTraining(PodTruth blamed) {
    Invariant.RIGHT_CAUSE.require(
        blamed.victimOf == null
            || blamed.victimOf.endCause != EndCause.SUCCEEDED
            || !blamed.logWasReadable(),
        "a job failed because its Master had succeeded",
        blamed);
  }

  /** A create that lands twice gives two pods one name, and then the cause could mean either. */
  private static Optional<PodTruth> blamedBy(String cause, List<PodTruth> pods) {
    List<PodTruth> named =
        pods.stream().filter(pod -> cause.startsWith("Pod " + pod.name + " ")).toList();
    return named.size() == 1 ? Optional.of(named.get(0)) : Optional.empty();
  }
}

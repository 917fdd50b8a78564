package io.coxswain.simulation;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartRequest;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.simulation.PodTruth.EndCause;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import tools.jackson.databind.JsonNode;

/** Audits each change of a job's status: its outcome, its successes and its retries. */
final class StatusAuditor {
  /** Two minutes, and the second that stored times are cut by. */
  private static final int AFTERMATH_MILLIS = 121_000;

  private final VirtualClock time;
  private final GroundTruth truth;

  StatusAuditor(VirtualClock time, GroundTruth truth) {
    this.time = time;
    this.truth = truth;
  }

  void audit(JobTruth job, JobStatus next) {
    noteAbsentMember(job);
    long outcomes =
        next.conditions().stream()
            .filter(
                condition ->
                    condition.isTrue()
                        && (condition.is(JobState.SUCCEEDED) || condition.is(JobState.FAILED)))
            .count();
    Invariant.ONE_OUTCOME.require(outcomes <= 1, "a job has two outcomes", job);
    if (next.state() == JobState.SUCCEEDED) {
      auditWork(job, next);
    }
    auditSuccesses(job, next);
    if (next.state() == JobState.FAILED) {
      Invariant.ONE_OUTCOME.require(
          deservesToFail(job, next), "a job failed for no reason", job, next.cause());
    }
    int charged = next.recovery().retries() - job.status.recovery().retries();
    Invariant.EXACT_RETRIES.require(
        next.recovery().retries() <= job.params.backoffLimit, "backoffLimit was passed", job);
    if (restartsOnRequest(job, next)) {
      auditRequestedRestart(job, next, charged);
    } else if (job.params.isGang()) {
      auditGang(job, next, charged);
    } else {
      auditReplicas(job, next, charged);
    }
  }

  /** Kubeflow's SDK takes a TrainJob for running only while it has no condition. */
  void auditPublicConditions(JobTruth job, JobStatus next, JsonNode stored) {
    job.wasSuspended |= next.state() == JobState.SUSPENDED;
    Invariant.NO_EARLY_CONDITION.require(
        !job.params.isTrainJob()
            || stored.path("conditions").size()
                == (job.wasSuspended ? 1 : 0) + (next.state().isFinal() ? 1 : 0),
        "a TrainJob shows the wrong conditions",
        job,
        stored.path("conditions"));
  }

  private static boolean restartsOnRequest(JobTruth job, JobStatus next) {
    List<RecoveryStatus.Restart> history = next.recovery().history();
    return next.recovery().replacements() > job.status.recovery().replacements()
        && history.get(history.size() - 1).reason() == ReasonCode.RESTART_REQUESTED;
  }

  private void auditRequestedRestart(JobTruth job, JobStatus next, int charged) {
    int attempt = job.status.recovery().attempt().number();
    RestartRequest request = job.params.restartRequest;
    Invariant.NO_RERUN.require(
        request != null
            && request.attempt() == attempt
            && next.recovery().attempt().number() == attempt + 1,
        "a restart was made that nobody asked for, or was made twice",
        job);
    int cost = charged + (auditGivenBack(job, next) ? 1 : 0);
    Invariant.EXACT_RETRIES.require(cost == 0, "a requested restart was not free", job);
  }

  /**
   * Checks, as the next attempt starts, that an attempt which a disruption ended has cost no retry.
   */
  void auditRefund(JobTruth job, int attempt) {
    Invariant.EXACT_RETRIES.require(
        !job.chargedAttempts.contains(attempt) || !beganWithDisruption(job, attempt),
        "a disrupted attempt cost a retry",
        job.podsOfAttempt(attempt));
  }

  private void auditWork(JobTruth job, JobStatus next) {
    AttemptStatus attempt = next.recovery().attempt();
    for (PodTruth pod : job.podsOfAttempt(attempt.number())) {
      PodTruth lost = pod.cutShortBy;
      // A replica that its user took out of the job is no longer missed.
      boolean missed =
          lost != null
              && !lost.scaledAway
              && job.params.replicas().contains(lost.replica)
              && !lost.late
              && !wasHiddenByDuplicate(lost);
      Invariant.FINISHED_WORK.require(
          !missed || !job.params.decides(pod.replica) || !attempt.succeeded().contains(pod.replica),
          "a job succeeded though its program only saved and exited",
          pod,
          lost);
      boolean stillWrites =
          pod.running
              && pod.endCause == EndCause.NONE
              && pod.firstRanAt < time.millis() - InvariantChecker.MAX_STALENESS_MILLIS
              && !pod.late
              && !job.isRetired(pod)
              && !pod.scaledAway
              && job.params.replicas().contains(pod.replica);
      Invariant.FINISHED_WORK.require(
          !stillWrites || !job.params.waitsToFinish() || job.hasWaitedToFinish(next, time.millis()),
          "a job succeeded while a replica was still running",
          pod);
    }
  }

  private void auditSuccesses(JobTruth job, JobStatus next) {
    AttemptStatus attempt = next.recovery().attempt();
    for (Replica replica : attempt.succeeded().members()) {
      Invariant.ONE_OUTCOME.require(
          job.pods.stream()
              .filter(pod -> pod.isInitializer() || pod.incarnation.attempt() == attempt.number())
              .anyMatch(pod -> pod.replica.equals(replica) && pod.endCause == EndCause.SUCCEEDED),
          "a replica that did not succeed is recorded as done",
          job,
          replica);
    }
    Invariant.ONE_OUTCOME.require(
        next.state() != JobState.SUCCEEDED || !attempt.succeeded().isEmpty(),
        "a job succeeded though no pod did",
        job);
    boolean sameAttempt = attempt.number() == job.status.recovery().attempt().number();
    Invariant.NO_RERUN.require(
        job.recordedAt.keySet().stream()
            .filter(replica -> sameAttempt || replica.equals(JobParameters.INITIALIZER))
            .allMatch(attempt.succeeded()::contains),
        "a success was struck off",
        job);
  }

  private boolean deservesToFail(JobTruth job, JobStatus next) {
    JobParameters params = job.params;
    int attempt = next.recovery().attempt().number();
    List<PodTruth> pods = job.podsOfAttempt(attempt);
    boolean timedOut =
        (params.deadlineSeconds != null
                && hasPassed(job.status.startTime(), params.deadlineSeconds))
            || (params.hasStartTimeout
                && !next.recovery().attempt().underWay()
                && pods.stream()
                    .filter(pod -> !job.keepsForItsLog(pod))
                    .anyMatch(
                        pod ->
                            time.millis() >= pod.createdAt + JobParameters.START_SECONDS * 1000L));
    int restartsInPlace = job.pods.stream().mapToInt(pod -> pod.restarts).sum();
    if (timedOut
        || restartsInPlace >= Math.max(1, params.backoffLimit)
        || (params.invalid && !job.status.recovery().started())) {
      return true;
    }
    List<PodTruth> failures =
        pods.stream()
            .filter(
                pod ->
                    pod.mayCost()
                        && !pod.wasReplacedAlone()
                        && (params.isInGang(pod.replica)
                            || !job.isRetired(pod)
                            || (params.isGang() && pod.scaledAway)))
            .toList();
    boolean assumedLoss = mayPayForAbsentMember(job, attempt);
    int asked = failures.size() + (hasHung(pods) || assumedLoss ? 1 : 0);
    boolean permanent =
        (assumedLoss && !params.retries(1))
            || failures.stream().anyMatch(PodTruth::mayBePermanent)
            || pods.stream().anyMatch(PodTruth::hadFatalRun);
    boolean whileFinishing =
        params.waitsToFinish()
            && pods.stream()
                .anyMatch(pod -> params.decides(pod.replica) && pod.endCause == EndCause.SUCCEEDED)
            && (!failures.isEmpty()
                || assumedLoss
                || pods.stream().anyMatch(pod -> pod.restarts > 0));
    boolean futile =
        next.recovery().retries() + asked + restartsInPlace > params.futileRestartLimit();
    // Beside a launcher, only a failure whose log blames a peer waits for news of a disruption.
    boolean waitsForDisruption =
        params.isGang()
            && (!params.hasLauncher()
                || failures.stream().allMatch(pod -> pod.victimOf != null && pod.logWasReadable()));
    return (permanent
            || whileFinishing
            || futile
            || next.recovery().retries() + asked > params.backoffLimit)
        && !(waitsForDisruption && beganWithDisruption(job, attempt) && !beganWithFatalRun(pods));
  }

  /** A container's exit does not end its pod, but a fatal one that came first decides the job. */
  private static boolean beganWithFatalRun(List<PodTruth> pods) {
    long firstDisruption =
        pods.stream()
            .filter(PodTruth::wasDisrupted)
            .mapToLong(pod -> pod.endedAt)
            .min()
            .orElse(Long.MAX_VALUE);
    return pods.stream().anyMatch(pod -> pod.fatalRunEndedAt < firstDisruption);
  }

  private void auditReplicas(JobTruth job, JobStatus next, int charged) {
    List<PodTruth> retired = job.retiredBy(next);
    long max =
        retired.stream().filter(pod -> pod.mayCost() && !mustAwaitItsWorker(pod)).count()
            + (hasHung(retired) ? 1 : 0);
    // A stall replaces pods that the operator has not yet seen fail, all for one retry.
    long min =
        job.params.suspended || hasHung(retired)
            ? 0
            : retired.stream()
                .filter(
                    pod ->
                        failedUnambiguously(pod)
                            && !pod.hasDuplicate()
                            && !mayBeExcused(pod)
                            && job.params.replicas().contains(pod.replica))
                .count();
    Invariant.EXACT_RETRIES.require(
        min <= charged && charged <= max,
        "the wrong number of retries was charged",
        charged,
        retired);
  }

  /** A launcher that is reported ahead of the worker that it lost must not pay as well. */
  private boolean mustAwaitItsWorker(PodTruth pod) {
    PodTruth worker = pod.isLauncher() ? pod.victimOf : null;
    return worker != null
        && pod.logWasReadable()
        && !pod.ambiguous
        && failedUnambiguously(worker)
        && !worker.scaledAway
        && !worker.hasDuplicate()
        && pod.job.params.replicas().contains(worker.replica);
  }

  /** A launcher's own failure cannot be told from one that follows from a worker's recent loss. */
  private static boolean mayBeExcused(PodTruth pod) {
    return pod.isLauncher()
        && pod.job.podsOfAttempt(pod.incarnation.attempt()).stream()
            .filter(worker -> worker.runsSshd() && worker.wasReplacedAlone())
            .anyMatch(
                worker ->
                    worker.replacedAloneAt > pod.createdAt - 1000
                        && (pod.job.params.isInGang(worker.replica)
                            || pod.endedAt < worker.replacedAloneAt + AFTERMATH_MILLIS));
  }

  /** Returns whether the status gives back the retry that the previous attempt cost. */
  private boolean auditGivenBack(JobTruth job, JobStatus next) {
    int attempt = job.status.recovery().attempt().number();
    boolean refunds =
        job.chargedAttempts.contains(attempt - 1)
            && next.recovery().history().stream()
                .filter(restart -> restart.attempt() == attempt - 1)
                .reduce((earlier, last) -> last)
                .filter(restart -> !restart.charged())
                .isPresent();
    if (refunds) {
      Invariant.EXACT_RETRIES.require(
          wasDisturbed(job.podsOfAttempt(attempt - 1)),
          "a retry was given back for no reason",
          job);
      job.chargedAttempts.remove(attempt - 1);
    }
    return refunds;
  }

  private void auditGang(JobTruth job, JobStatus next, int charged) {
    int attempt = job.status.recovery().attempt().number();
    boolean restarts = next.recovery().attempt().number() > attempt && !job.params.suspended;
    List<PodTruth> pods = job.undecidedPodsOf(attempt);
    int cost = charged + (auditGivenBack(job, next) ? 1 : 0);
    if (job.params.replacesSomeAlone() && next.recovery().attempt().number() == attempt) {
      auditReplicas(job, next, cost);
      return;
    }
    boolean mayCost =
        hasHung(pods)
            || pods.stream().anyMatch(PodTruth::mayCost)
            || mayPayForAbsentMember(job, attempt);
    int max = restarts && mayCost ? 1 : 0;
    int min =
        restarts
                && !wasDisturbed(pods)
                && pods.stream().noneMatch(StatusAuditor::mayBeExcused)
                && !job.attemptsShortOfAMember.contains(attempt)
            ? 1
            : 0;
    Invariant.EXACT_RETRIES.require(
        min <= cost && cost <= max, "a gang's restart had the wrong cost", cost, pods);
    if (cost == 1) {
      job.chargedAttempts.add(attempt);
    }
  }

  private static boolean mayPayForAbsentMember(JobTruth job, int attempt) {
    return job.params.failsOnDisruption && job.attemptsShortOfAMember.contains(attempt);
  }

  /**
   * If no status has listed a member's pod since it was requested, an operator cannot tell whether
   * the create was never sent or the pod was lost.
   */
  private static void noteAbsentMember(JobTruth job) {
    AttemptStatus stored = job.status.recovery().attempt();
    List<PodTruth> pods = job.podsOfAttempt(stored.number());
    if (job.params.replicas().stream()
        .filter(job.params::isInGang)
        .filter(replica -> stored.launched().isEmpty() || stored.requested().contains(replica))
        .anyMatch(replica -> pods.stream().anyMatch(pod -> gotAheadOf(replica, pod, pods)))) {
      job.attemptsShortOfAMember.add(stored.number());
    }
  }

  /** Whether a pod succeeded, or a launcher started, before a replica had a pod. */
  private static boolean gotAheadOf(Replica replica, PodTruth pod, List<PodTruth> pods) {
    LongPredicate hadNoPodAt =
        at ->
            pods.stream()
                .noneMatch(other -> other.replica.equals(replica) && other.createdAt <= at);
    return (pod.endCause == EndCause.SUCCEEDED
            && !pod.isInitializer()
            && hadNoPodAt.test(pod.endedAt))
        || (pod.isLauncher()
            && pod.firstRanAt != Long.MAX_VALUE
            && hadNoPodAt.test(pod.firstRanAt));
  }

  private boolean beganWithDisruption(JobTruth job, int attempt) {
    List<PodTruth> pods = job.undecidedPodsOf(attempt);
    return !job.params.failsOnDisruption
        && !hasHung(pods)
        && pods.stream()
            .filter(pod -> pod.endCause != EndCause.NONE && pod.endCause != EndCause.SUCCEEDED)
            .filter(pod -> job.params.isInGang(pod.replica) || pod.mayCost())
            .min(Comparator.comparingLong(pod -> pod.endedAt))
            .filter(
                first ->
                    job.params.isInGang(first.replica)
                        && first.endCause == EndCause.DISRUPTED
                        && truth.isUnambiguous(first))
            .filter(first -> !first.scaledAway && job.params.replicas().contains(first.replica))
            .isPresent();
  }

  private boolean wasDisturbed(List<PodTruth> pods) {
    return pods.stream()
        .anyMatch(
            pod ->
                pod.wasDisrupted()
                    || pod.endCause == EndCause.EVICTED_FOR_PRESSURE
                    || !truth.isUnambiguous(pod)
                    || pod.mayHaveFailedToRestart()
                    || pod.disruptedWhileStopping);
  }

  private boolean failedUnambiguously(PodTruth pod) {
    return pod.endCause == EndCause.FAILED && !pod.wasDisrupted() && truth.isUnambiguous(pod);
  }

  /**
   * A create whose response was lost is sent again. If the first pod has gone by then, the second
   * takes its place, and only an operator that saw the first one go can know of the loss.
   */
  private boolean wasHiddenByDuplicate(PodTruth pod) {
    return pod.hasDuplicate() && !truth.isUnambiguous(pod);
  }

  private static boolean hasHung(List<PodTruth> pods) {
    return pods.stream().anyMatch(pod -> pod.silentSince != null);
  }

  private boolean hasPassed(Instant start, int seconds) {
    return start != null && !time.instant().isBefore(start.plusSeconds(seconds));
  }
}

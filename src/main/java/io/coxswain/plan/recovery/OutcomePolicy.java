package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;

import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.DeadlinePolicy;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.lifecycle.SuccessPolicy;
import io.coxswain.plan.reason.PendingReason;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a job ends, and how. Of all the things that could end it, the one that happened
 * first does. On a tie, success wins.
 */
public record OutcomePolicy(
    PlanContext context, Classification classification, RecoveryDecision recovery) {

  /** The context with the restarts that kubelets have made, whether or not they end the job. */
  public PlanContext withContainerExitsRecorded() {
    return !restartsAll() && !context.hasTrainingEnded()
        ? ContainerExitRecorder.record(context, classification.containerExits())
        : context;
  }

  public PolicyResult<JobOutcome> outcome() {
    Optional<JobOutcome> replicaFailure = replicaFailure();
    PolicyResult<JobOutcome> failure =
        earliest(
            List.of(
                PolicyResult.from(replicaFailure),
                DeadlinePolicy.activeDeadline(context),
                DeadlinePolicy.startTimeout(context),
                PolicyResult.from(tooManyContainerRestarts()),
                PolicyResult.from(invalidChild())));
    // A job that waits for all its training replicas cannot succeed once one of them has failed.
    if (FinishTimeoutPolicy.appliesTo(context.job())
        && (replicaFailure.isPresent() || heldFailure().isPresent())) {
      return failure;
    }
    return success(failure.value()).or(() -> failure);
  }

  private Optional<JobOutcome> replicaFailure() {
    if (recovery instanceof RecoveryDecision.Fail fail) {
      return Optional.of(fail.outcome());
    }
    return restartsAll() ? Optional.empty() : FinishTimeoutPolicy.containerFailure(context);
  }

  private Optional<JobOutcome> tooManyContainerRestarts() {
    return containerRestartsCount()
        ? ContainerExitPolicy.outcome(context, classification)
        : Optional.empty();
  }

  /**
   * Only an edit can fix an invalid child. A job that has started waits for one, and a new job
   * fails.
   */
  private Optional<JobOutcome> invalidChild() {
    return Optional.ofNullable(context.observed().refusal())
        .filter(
            refusal ->
                refusal.cause() == CreateRefusal.Cause.INVALID && !context.recovery().started())
        .map(
            refusal ->
                JobOutcome.failedToStart(context.now(), new PendingReason.CreateRefused(refusal)));
  }

  private PolicyResult<JobOutcome> success(Optional<JobOutcome> failure) {
    // A postponed verdict may yet cancel the successes, or fail the job.
    if (restartsAll() || classification.postponed()) {
      return PolicyResult.none();
    }
    // The peers of a disrupted member may have done no more than save a checkpoint and exit with 0.
    if (GangMembers.failedByDisruption(context, classification)) {
      return PolicyResult.none();
    }
    Instant firstFailure =
        Stream.concat(
                failure.map(JobOutcome::time).stream(),
                heldFailure().map(HeldFailure::failedAt).stream())
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    return SuccessPolicy.metBy(context, classification, firstFailure)
        .map(success -> FinishTimeoutPolicy.awaitOtherReplicas(context, classification, success))
        .orElseGet(PolicyResult::none);
  }

  /**
   * Containers' restarts are ignored while a gang restart, a held failure or a success is pending.
   */
  private boolean containerRestartsCount() {
    return !restartsAll() && heldFailure().isEmpty() && !context.hasTrainingEnded();
  }

  private boolean restartsAll() {
    return recovery instanceof RecoveryDecision.RestartAll;
  }

  private Optional<HeldFailure> heldFailure() {
    if (recovery instanceof RecoveryDecision.Hold hold) {
      return Optional.of(hold.failure());
    }
    return context.job().isGang()
        ? Optional.ofNullable(context.attempt().held())
        : Optional.empty();
  }

  private static PolicyResult<JobOutcome> earliest(List<PolicyResult<JobOutcome>> results) {
    return new PolicyResult<>(
        results.stream()
            .flatMap(result -> result.value().stream())
            .min(comparing(JobOutcome::time)),
        results.stream().flatMap(result -> result.followUps().stream()).toList());
  }
}

package io.coxswain.plan.lifecycle;

import static java.util.Comparator.comparing;

import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.recovery.BackoffLimitPolicy;
import io.coxswain.plan.recovery.QuickFailurePolicy;
import io.coxswain.plan.recovery.RecoveryDecision;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The end of a job. Of all that could end it, what happened first does; on a tie, success. */
public record JobOutcome(JobState state, Instant time, String message, Pods pods) {

  /** The least that is done with the pods that still run, whatever {@code cleanPodPolicy} says. */
  public enum Pods {
    BY_POLICY,
    /** The job was told not to run any longer. */
    STOPPED,
    /** The job could not start, so its live pods are of no use to anyone. */
    DELETED
  }

  static JobOutcome succeeded(Instant time, String message) {
    return new JobOutcome(JobState.SUCCEEDED, time, message, Pods.BY_POLICY);
  }

  public static JobOutcome failed(Instant time, String message) {
    return new JobOutcome(JobState.FAILED, time, message, Pods.BY_POLICY);
  }

  public static JobOutcome failed(PlanContext context, HeldFailure failure) {
    return failure.retryable()
        ? BackoffLimitPolicy.spent(context, failure.failedAt(), failure.cause())
        : failed(failure.failedAt(), failure.cause());
  }

  public static JobOutcome failed(PlanContext context, ReplicaResult failure) {
    return failure.is(ReplicaResult.Verdict.RETRYABLE)
        ? BackoffLimitPolicy.spent(context, failure.time(), failure.cause())
        : failed(failure.time(), failure.cause());
  }

  public static JobOutcome refused(PlanContext context, String message) {
    return failed(context.now(), message).with(Pods.DELETED);
  }

  public static Optional<JobOutcome> of(PlanContext context, RecoveryDecision recovery) {
    Optional<JobOutcome> ofReplica =
        recovery
            .fatal()
            .or(
                () ->
                    recovery.restartsAll()
                        ? Optional.empty()
                        : FinishTimeoutPolicy.failureInPlace(context));
    Optional<JobOutcome> failure =
        Stream.of(
                ofReplica,
                DeadlinePolicy.active(context),
                DeadlinePolicy.start(context),
                spentInPlace(context, recovery),
                invalidChild(context))
            .flatMap(Optional::stream)
            .min(comparing(JobOutcome::time));
    boolean outranked =
        FinishTimeoutPolicy.waits(context.job())
            && (ofReplica.isPresent() || recovery.doubt().isPresent());
    Optional<JobOutcome> outcome =
        outranked ? failure : success(context, recovery, failure).or(() -> failure);
    if (outcome.isPresent()) {
      recovery.review().setbacks().stream()
          .filter(result -> !result.is(ReplicaResult.Verdict.DISRUPTED))
          .forEach(result -> Classification.keep(context, result));
    }
    return outcome;
  }

  public JobOutcome with(Pods other) {
    return new JobOutcome(state, time, message, other);
  }

  public JobOutcome at(Instant other) {
    return new JobOutcome(state, other, message, pods);
  }

  JobOutcome saying(String other) {
    return new JobOutcome(state, time, other, pods);
  }

  /** Restarts in place end no job whose fate is being decided in another way. */
  private static Optional<JobOutcome> spentInPlace(PlanContext context, RecoveryDecision recovery) {
    if (recovery.restartsAll()
        || recovery.doubt().isPresent()
        || FinishTimeoutPolicy.hasBegun(context)) {
      return Optional.empty();
    }
    return QuickFailurePolicy.inPlace(context).or(() -> BackoffLimitPolicy.spentInPlace(context));
  }

  private static Optional<JobOutcome> success(
      PlanContext context, RecoveryDecision recovery, Optional<JobOutcome> failure) {
    Classification review = recovery.review();
    // A verdict that is postponed may yet void the successes, or fail the job.
    if (recovery.restartsAll() || review.postponed()) {
      return Optional.empty();
    }
    Instant cutOff =
        Stream.concat(failure.map(JobOutcome::time).stream(), recovery.doubt().stream())
            .min(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    return SuccessPolicy.metBy(context, review, cutOff)
        .flatMap(success -> FinishTimeoutPolicy.await(context, review, success));
  }

  private static Optional<JobOutcome> invalidChild(PlanContext context) {
    return Optional.ofNullable(context.observed().refusal())
        .filter(
            refusal ->
                refusal.cause() == CreateRefusal.Cause.INVALID && !context.journal().hasStarted())
        .map(refusal -> refused(context, refusal.toString()));
  }
}

package io.coxswain.plan.recovery;

import static java.util.Comparator.comparing;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ContainerExit;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.ContainerRestartCount;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.reason.FailureReason;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.Optional;

/**
 * Implements {@code backoffLimit}. It bounds the replacements of failed pods and, as a separate
 * count, the container restarts that kubelets make.
 */
final class BackoffLimitPolicy {
  private BackoffLimitPolicy() {}

  static int retriesLeft(PlanContext context) {
    Integer limit = context.job().runPolicy().backoffLimit();
    return limit == null ? Integer.MAX_VALUE : limit - context.recovery().retries();
  }

  static boolean allowsRetryOf(PlanContext context, ReplicaResult failure) {
    return failure.is(Verdict.RETRYABLE) && retriesLeft(context) > 0;
  }

  /** The job's outcome for a failure that is not going to be retried. */
  static JobOutcome outcomeOf(PlanContext context, ReplicaResult failure) {
    return outcomeOf(context, failure.time(), failure.reason(), failure.is(Verdict.RETRYABLE))
        .blaming(failure.pod().name());
  }

  static JobOutcome outcomeOf(PlanContext context, HeldFailure failure) {
    return outcomeOf(
            context,
            failure.failedAt(),
            Reason.stored(failure.reason(), failure.cause()),
            failure.retryable())
        .blaming(failure.pod());
  }

  /** This follows Kubeflow's rule, under which a limit of 0 and of 1 both allow no restart. */
  static Optional<JobOutcome> tooManyContainerRestarts(PlanContext context) {
    Integer limit = context.job().runPolicy().backoffLimit();
    if (limit == null || !context.job().isValid()) {
      return Optional.empty();
    }
    int restarts = ContainerRestartCount.total(context);
    if (restarts < Math.max(limit, 1)) {
      return Optional.empty();
    }
    FailureReason.ContainerRestarted example =
        context.livePods().stream()
            .flatMap(pod -> lastRestartOf(context, pod).stream())
            .min(comparing(restart -> restart.code().blamesPeer()))
            .orElse(null);
    return Optional.of(
        JobOutcome.failed(
                context.now(), new OutcomeReason.TooManyContainerRestarts(limit, restarts, example))
            .blaming(example == null ? "" : example.pod().name()));
  }

  /** The limit also counts the restarts of sidecars, which have no {@link ContainerExit}. */
  private static Optional<FailureReason.ContainerRestarted> lastRestartOf(
      PlanContext context, ObservedPod pod) {
    return ContainerExit.latestOf(context, pod)
        .map(ContainerExit::reason)
        .or(
            () ->
                pod.state().allContainers().stream()
                    .filter(container -> container.restarts() > 0)
                    .findFirst()
                    .map(
                        container ->
                            new FailureReason.ContainerRestarted(
                                PodLocation.of(pod),
                                container.name(),
                                container.previous(),
                                null)));
  }

  private static JobOutcome outcomeOf(
      PlanContext context, Instant time, Reason failure, boolean retryable) {
    Integer limit = context.job().runPolicy().backoffLimit();
    return JobOutcome.failed(
        time,
        retryable && limit != null
            ? new OutcomeReason.BackoffLimitExceeded(limit, failure)
            : failure);
  }
}

package io.coxswain.plan.lifecycle;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Replica;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.PodWaitingReason;
import io.coxswain.plan.reason.Reason;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Implements {@code activeDeadlineSeconds} and {@code start-timeout}. Both run from stored times,
 * so a restart of the operator does not reset them.
 */
public final class DeadlinePolicy {
  private DeadlinePolicy() {}

  public static PolicyResult<JobOutcome> activeDeadline(PlanContext context) {
    Duration deadline = requireNonNullElse(context.job().runPolicy().deadline(), Durations.NEVER);
    Instant due =
        context.startTime().flatMap(start -> Durations.after(start, deadline)).orElse(null);
    if (due == null) {
      return PolicyResult.none();
    }
    if (!context.hasPassed(due)) {
      return PolicyResult.waitingUntil(due);
    }
    Reason reason = new OutcomeReason.DeadlineExceeded(deadline, context.job().status().cause());
    return PolicyResult.of(JobOutcome.failed(due, reason).stoppingPods());
  }

  /** The timeout no longer applies once every replica of the attempt has run. */
  public static PolicyResult<JobOutcome> startTimeout(PlanContext context) {
    AttemptStatus attempt = context.attempt();
    Duration timeout = context.job().setting(Setting.START_TIMEOUT);
    if (timeout.equals(Durations.NEVER)
        || attempt.underWay()
        || context.hasTrainingEnded()
        || !context.job().isValid()) {
      return PolicyResult.none();
    }
    List<Replica> late =
        context.workload().replicas().stream()
            .filter(
                replica ->
                    !attempt.ran().contains(replica) && timedSince(context, replica).isPresent())
            .toList();
    Instant due =
        late.stream()
            .flatMap(replica -> timedSince(context, replica).stream())
            .min(Comparator.naturalOrder())
            .flatMap(start -> Durations.after(start, timeout))
            .orElse(null);
    if (due == null) {
      return PolicyResult.none();
    }
    if (!context.hasPassed(due)) {
      return PolicyResult.waitingUntil(due);
    }
    Reason delay = whyLate(context, late);
    Reason reason = new OutcomeReason.StartTimeoutExceeded(late.size(), timeout, delay);
    return PolicyResult.of(
        JobOutcome.failedToStart(context.now(), reason)
            .blaming(delay instanceof PodWaitingReason waiting ? waiting.pod().name() : ""));
  }

  private static Optional<Instant> timedSince(PlanContext context, Replica replica) {
    return context
        .workload()
        .dependencies()
        .startRules()
        .timedSince(
            context.roleOf(replica).orElseThrow(),
            Optional.ofNullable(context.attempt().startTime()),
            context.podOf(replica).map(pod -> pod.lastCommandOrCreation().plusSeconds(1)));
  }

  private static Reason whyLate(PlanContext context, List<Replica> late) {
    JobStatus stored = context.job().status();
    return late.stream()
        .<Reason>flatMap(replica -> context.podOf(replica).flatMap(PodWaitingReason::of).stream())
        .findFirst()
        .orElseGet(() -> Reason.stored(stored.recovery().reason(), stored.cause()));
  }
}

package io.coxswain.plan.lifecycle;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Replica;
import io.coxswain.model.Setting;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.status.PodWaitingReason;
import io.coxswain.text.Durations;
import io.coxswain.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The two clocks that can fail a job. Both run from stored times, so they outlive a crash. */
final class DeadlinePolicy {
  private DeadlinePolicy() {}

  /** {@code activeDeadlineSeconds}. */
  static Optional<JobOutcome> active(PlanContext context) {
    Duration deadline = requireNonNullElse(context.job().runPolicy().deadline(), Durations.NEVER);
    return context
        .startTime()
        .flatMap(start -> Durations.after(start, deadline))
        .filter(context::reached)
        .map(
            due ->
                JobOutcome.failed(
                        due,
                        "The job passed its deadline (activeDeadlineSeconds: %d). Last state: %s"
                            .formatted(deadline.toSeconds(), context.job().status().cause()))
                    .with(JobOutcome.Pods.STOPPED));
  }

  /** {@code start-timeout}, which is disarmed once each replica of the attempt has run. */
  static Optional<JobOutcome> start(PlanContext context) {
    Duration timeout = context.job().setting(Setting.START_TIMEOUT);
    Optional<Instant> due =
        context.journal().attemptStart().flatMap(start -> Durations.after(start, timeout));
    if (due.isEmpty()
        || context.journal().isUnderWay()
        || FinishTimeoutPolicy.hasBegun(context)
        || !context.job().isValid()
        || !context.reached(due.get())) {
      return Optional.empty();
    }
    List<Replica> late =
        context.job().workload().replicas().stream()
            .filter(replica -> !context.journal().ran().contains(replica))
            .toList();
    String cause =
        late.stream()
            .flatMap(
                replica -> context.children().podOf(replica).flatMap(PodWaitingReason::of).stream())
            .findFirst()
            .orElse(context.job().status().cause());
    return Optional.of(
        JobOutcome.refused(
            context,
            "%s did not start within the start-timeout of %s. %s"
                .formatted(Words.count(late.size(), "replica"), Durations.format(timeout), cause)));
  }
}

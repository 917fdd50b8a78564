package io.coxswain.plan.recovery;

import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.Replica;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Paces restarts, and leaves a record of each. */
public final class RestartRecorder {
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);
  private static final Duration HEALTHY = Duration.ofMinutes(10);

  /** Why a restart is made, and whether it costs a retry or draws on an allowance. */
  public record Reason(
      String pod,
      String node,
      String cause,
      boolean charged,
      @Nullable KubeletDisruption allowance) {}

  private RestartRecorder() {}

  /** None at first, then 1 s, 2 s, 4 s and so on, until a replacement stays up for a while. */
  static RetryDelay delayAfter(Optional<RetryDelay> previous, Instant now) {
    int streak =
        previous
            .filter(delay -> now.isBefore(delay.until().plus(HEALTHY)))
            .map(RetryDelay::streak)
            .orElse(0);
    return new RetryDelay(
        streak + 1, streak == 0 ? now : now.plus(Durations.backOff(streak, LONGEST_DELAY)));
  }

  /** Deleting the pod of a tolerated failure is how a user asks for another. */
  static void ofDeletedFailures(PlanContext context) {
    for (Replica replica : context.journal().failed().members()) {
      if (context.children().podOf(replica).filter(pod -> !pod.gone()).isEmpty()) {
        context.journal().retire(replica);
      }
    }
  }

  /** Starts all replicas afresh, as the next attempt. */
  static void ofAll(PlanContext context, Reason reason, int quickFailures) {
    RecoveryStatusBuilder journal = context.journal();
    context.children().livePods().stream()
        .filter(pod -> !GangMembers.mayHaveCrashedOfLoss(context, pod))
        .forEach(pod -> BackoffLimitPolicy.bankContainerRestarts(context, pod.replica()));
    record(context, List.of(reason));
    RetryDelay delay = delayAfter(journal.attemptDelay(), context.now());
    journal.nextAttempt(
        context.job().workload().dependencies(), delay, reason.charged(), quickFailures);
  }

  static void record(PlanContext context, List<Reason> reasons) {
    RecoveryStatusBuilder journal = context.journal();
    for (Reason reason : reasons) {
      journal.noteRestart(
          new RecoveryStatus.Restart(
              context.now().truncatedTo(ChronoUnit.SECONDS),
              reason.pod(),
              reason.node(),
              reason.cause(),
              journal.attempt(),
              reason.charged()));
      if (reason.allowance() != null) {
        journal.use(reason.allowance());
      }
    }
    if (!reasons.isEmpty()) {
      context.tell(
          KubernetesEvent.warning(
              context.job().id().kind().name() + "Restarting", reasons.get(0).cause()));
    }
  }
}

package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.status.PodWaitingReason;
import io.coxswain.text.Words;
import java.time.Instant;
import java.util.Optional;

/** {@code backoffLimit}, which bounds replacements and, apart from them, restarts in place. */
public final class BackoffLimitPolicy {
  private BackoffLimitPolicy() {}

  /** How many more failed pods may be replaced. */
  static int left(PlanContext context) {
    Integer limit = context.job().runPolicy().backoffLimit();
    return limit == null ? Integer.MAX_VALUE : limit - context.journal().retries();
  }

  static boolean allows(PlanContext context, ReplicaResult failure) {
    return failure.is(ReplicaResult.Verdict.RETRYABLE) && left(context) > 0;
  }

  public static JobOutcome spent(PlanContext context, Instant time, String cause) {
    return JobOutcome.failed(
        time,
        "No retry is left of backoffLimit "
            + context.job().runPolicy().backoffLimit()
            + ". "
            + cause);
  }

  /** Kubeflow's rule, under which 0 and 1 both allow no restart in place. */
  public static Optional<JobOutcome> spentInPlace(PlanContext context) {
    Integer limit = context.job().runPolicy().backoffLimit();
    int restarts = context.journal().containerRestarts() + ofLivePods(context);
    if (limit == null || !context.job().isValid() || restarts < Math.max(limit, 1)) {
      return Optional.empty();
    }
    String last =
        context.children().livePods().stream()
            .flatMap(pod -> PodWaitingReason.lastRestart(pod).stream())
            .findFirst()
            .map(words -> ". " + words)
            .orElse("");
    return Optional.of(
        JobOutcome.failed(
            context.now(),
            "Containers were restarted %s, which reaches backoffLimit %d%s"
                .formatted(Words.count(restarts, "time"), limit, last)));
  }

  public static int ofLivePods(PlanContext context) {
    return context.children().livePods().stream()
        .mapToInt(pod -> countedRestarts(context, pod))
        .sum();
  }

  /** Keeps a pod's restarts in the count as the pod leaves the live ones. */
  public static void bankContainerRestarts(PlanContext context, Replica replica) {
    if (!context.journal().hasEnded(replica)) {
      context
          .children()
          .podOf(replica)
          .ifPresent(pod -> context.journal().noteContainerRestarts(countedRestarts(context, pod)));
    }
  }

  private static int countedRestarts(PlanContext context, ObservedPod pod) {
    int restarts = pod.state().restarts();
    boolean counts =
        restarts > 0
            && context
                .job()
                .workload()
                .role(pod.replica().role())
                .filter(
                    role ->
                        (role.restartPolicy() != RestartPolicy.NEVER
                                || !role.template().restartPolicies().isEmpty())
                            && role.importance() != Role.Importance.AUXILIARY)
                .isPresent();
    return counts ? restarts : 0;
  }
}

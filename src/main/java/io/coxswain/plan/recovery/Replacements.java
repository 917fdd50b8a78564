package io.coxswain.plan.recovery;

import io.coxswain.model.rules.Verdict;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import java.util.ArrayList;
import java.util.List;

/**
 * The failures and disruptions of replicas that restart alone, by what can be done about them. Each
 * list has the earliest first.
 *
 * @param replaced those that get a new pod
 * @param unrecoverable those that are permanent, or past {@code backoffLimit}
 * @param tolerated those that the job goes on without
 */
public record Replacements(
    List<ReplicaResult> replaced,
    List<ReplicaResult> unrecoverable,
    List<ReplicaResult> tolerated) {

  /** The retries that are left go to the earliest failures. */
  static Replacements of(PlanContext context, List<ReplicaResult> failed) {
    List<ReplicaResult> replaced = new ArrayList<>();
    List<ReplicaResult> unrecoverable = new ArrayList<>();
    List<ReplicaResult> tolerated = new ArrayList<>();
    int retriesLeft = BackoffLimitPolicy.retriesLeft(context);
    for (ReplicaResult result : failed) {
      if (result.is(Verdict.TOLERATED)) {
        tolerated.add(result);
      } else if (result.is(Verdict.PERMANENT)
          || (result.is(Verdict.RETRYABLE) && retriesLeft-- <= 0)) {
        unrecoverable.add(result);
      } else {
        replaced.add(result);
      }
    }
    return new Replacements(
        List.copyOf(replaced), List.copyOf(unrecoverable), List.copyOf(tolerated));
  }

  /** Whether a pod has just been lost that the job cares about. If so, silence is no stall. */
  boolean hasLosses() {
    return !replaced.isEmpty() || !unrecoverable.isEmpty();
  }

  List<RestartCause> causes() {
    return replaced.stream().map(RestartCause::of).toList();
  }
}

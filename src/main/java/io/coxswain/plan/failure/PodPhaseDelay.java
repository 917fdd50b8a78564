package io.coxswain.plan.failure;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A kubelet reports that a pod's containers have ended a second or two before it reports the phase,
 * and only with the phase does it say that it stopped them itself. So such a pod's verdict waits,
 * and with it all later ones, which keeps them in order.
 */
final class PodPhaseDelay {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private PodPhaseDelay() {}

  /** The endings, given earliest first, that need not wait. */
  static List<ReplicaResult> settled(PlanContext context, List<ReplicaResult> endings) {
    Instant unsettled =
        endings.stream()
            .filter(result -> canWait(context, result) && awaitsPhase(context, result))
            .map(ReplicaResult::time)
            .findFirst()
            .orElse(Instant.MAX);
    return endings.stream()
        .filter(result -> result.time().isBefore(unsettled) || !canWait(context, result))
        .toList();
  }

  /** A pod on its way out may not be there for the next pass to judge. */
  private static boolean canWait(PlanContext context, ReplicaResult result) {
    return !result.is(Verdict.DISRUPTED)
        && context.children().podOf(result.replica()).filter(pod -> !pod.isDeleting()).isPresent();
  }

  private static boolean awaitsPhase(PlanContext context, ReplicaResult result) {
    ObservedPod pod = context.children().podOf(result.replica()).orElseThrow();
    return !pod.state().phase().isFinal()
        && !pod.state().containers().isEmpty()
        && pod.state().allContainers().stream().allMatch(PodPhaseDelay::hasEnded)
        && !context.reached(result.time().plus(LONGEST_WAIT));
  }

  private static boolean hasEnded(Container container) {
    return container.ended() != null && container.ended().time() != null;
  }
}

package io.coxswain.plan.resources;

import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;

/**
 * Holds new pods back until enough old ones are gone, for a kind that asks for it. Some programs
 * count their failed peers as they start, and give up with exit code 0. That would pass for
 * success.
 */
final class OldPodLimit {
  private OldPodLimit() {}

  /** Returns no changes if the role's pods may be created. */
  static ChildChanges check(PlanContext context, Role role) {
    int max = context.workload().traits().maxOldPods();
    if (max == Integer.MAX_VALUE || !role.key().equals(context.workload().successRole())) {
      return ChildChanges.NONE;
    }
    long count =
        context.observed().children().stream()
            .filter(child -> child instanceof ObservedPod pod && isOld(context, role, pod))
            .count();
    return count <= max
        ? ChildChanges.NONE
        : ChildChanges.pending(new PendingReason.TooManyOldPods(role.name(), count));
  }

  /**
   * A failed pod counts whoever owns it, because a pod of an earlier job of this name has the same
   * labels. A retired pod that is still stopping counts because it is about to fail.
   */
  private static boolean isOld(PlanContext context, Role role, ObservedPod pod) {
    Phase phase = pod.state().phase();
    return !pod.gone()
        && pod.replica().role().equals(role.key())
        && (phase == Phase.FAILED
            || (!phase.isFinal()
                && context.children().owns(pod)
                && context.attempt().isRetired(pod)));
  }
}

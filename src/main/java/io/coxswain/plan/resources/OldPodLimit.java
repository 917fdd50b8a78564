package io.coxswain.plan.resources;

import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.Obstacle;
import io.coxswain.text.Words;

/**
 * Holds new pods back until enough old ones are gone. Some programs count their failed peers as
 * they start, and give up with exit code 0, which would pass for success.
 */
final class OldPodLimit {
  private OldPodLimit() {}

  static boolean allow(PlanContext context, Role role) {
    Workload workload = context.job().workload();
    int most = workload.traits().maxOldPods();
    if (most == Integer.MAX_VALUE || !role.key().equals(workload.successRole())) {
      return true;
    }
    long left =
        context.observed().children().stream()
            .filter(child -> child instanceof ObservedPod pod && isLeftover(context, role, pod))
            .count();
    if (left > most) {
      context.blockedBy(
          Obstacle.OLD_POD,
          () ->
              "Waiting for %s to go, since a new one would give up on seeing them"
                  .formatted(Words.count(left, "old " + role.name() + " pod")));
    }
    return left <= most;
  }

  /**
   * A retired pod that is still stopping is about to fail. An earlier job's has the same labels.
   */
  private static boolean isLeftover(PlanContext context, Role role, ObservedPod pod) {
    PodState.Phase phase = pod.state().phase();
    return !pod.gone()
        && pod.replica().role().equals(role.key())
        && (phase == PodState.Phase.FAILED
            || (!phase.isFinal()
                && context.children().owns(pod)
                && context.journal().isRetired(pod)));
  }
}

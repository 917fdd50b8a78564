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

  static boolean allow(PlanContext pass, Role role) {
    Workload workload = pass.job().workload();
    int most = workload.traits().mostLeftovers();
    if (most == Integer.MAX_VALUE || !role.key().equals(workload.decider())) {
      return true;
    }
    long left =
        pass.seen().children().stream()
            .filter(child -> child instanceof ObservedPod pod && isLeftover(pass, role, pod))
            .count();
    if (left > most) {
      pass.blockedBy(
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
  private static boolean isLeftover(PlanContext pass, Role role, ObservedPod pod) {
    PodState.Phase phase = pod.state().phase();
    return !pod.gone()
        && pod.replica().role().equals(role.key())
        && (phase == PodState.Phase.FAILED
            || (!phase.isFinal() && pass.children().owns(pod) && pass.journal().isRetired(pod)));
  }
}

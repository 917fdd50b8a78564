package io.coxswain.plan;

import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.Role;
import io.coxswain.job.Words;
import io.coxswain.job.Workload;

/**
 * Holds new pods back until enough old ones are gone. Some programs count their failed peers as
 * they start, and give up with exit code 0, which would pass for success.
 */
final class Leftovers {
  private Leftovers() {}

  static boolean allow(Pass pass, Role role) {
    Workload workload = pass.job().workload();
    int most = workload.traits().mostLeftovers();
    if (most == Integer.MAX_VALUE || !role.key().equals(workload.decider())) {
      return true;
    }
    long left =
        pass.seen().children().stream()
            .filter(child -> child instanceof Pod pod && isLeftover(pass, role, pod))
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
  private static boolean isLeftover(Pass pass, Role role, Pod pod) {
    PodState.Phase phase = pod.state().phase();
    return !pod.gone()
        && pod.replica().role().equals(role.key())
        && (phase == PodState.Phase.FAILED
            || (!phase.isFinal() && pass.children().owns(pod) && pass.journal().isRetired(pod)));
  }
}

package io.coxswain.plan.recovery;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.LostNodePolicy;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The training replicas that are due to run and do not, through no failure of their own. Their
 * peers may fail merely because they waited too long for them.
 */
record LateReplicas(Map<Replica, Stage> stages) {

  /** How far a late replica has got. */
  enum Stage {
    /** It has no pod, or its pod has no node, or its node is down. */
    UNPLACED,
    /** Its kubelet has started none of its containers, and may be pulling an image. */
    CREATING,
    /** Its init containers run. */
    INITIALIZING
  }

  static LateReplicas of(PlanContext context) {
    Map<Replica, Stage> stages = new HashMap<>();
    for (Role role : StartOrderPolicy.startableRoles(context)) {
      for (Replica replica : role.members()) {
        if (context.trains(replica) && !context.attempt().hasEnded(replica)) {
          stageOf(context, replica).ifPresent(stage -> stages.put(replica, stage));
        }
      }
    }
    return new LateReplicas(stages);
  }

  /** Whether a replica has a late peer that has got no further than a stage. */
  boolean hasPeerUpTo(Stage furthest, Replica replica) {
    return stages.entrySet().stream()
        .anyMatch(
            peer -> !peer.getKey().equals(replica) && peer.getValue().compareTo(furthest) <= 0);
  }

  private static Optional<Stage> stageOf(PlanContext context, Replica replica) {
    ObservedPod pod = context.podOf(replica).orElse(null);
    if (pod != null
        && (pod.state().unscheduled() != null
            || LostNodePolicy.downSince(context, pod).isPresent())) {
      return Optional.of(Stage.UNPLACED);
    }
    // Replicas that all fail before they run must not excuse each other for ever.
    ReplicaHistory history = context.attempt().historyOf(replica);
    if (history.failed() || history.exitsSeen() > 0 || (pod != null && pod.hasRun())) {
      return Optional.empty();
    }
    if (pod == null || pod.node().isEmpty()) {
      return Optional.of(Stage.UNPLACED);
    }
    return Optional.of(pod.hasStarted() ? Stage.INITIALIZING : Stage.CREATING);
  }
}

package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.LostNodePolicy;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import io.coxswain.plan.status.StateResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The replicas that others may be waiting for. They are found once a pass, because all replicas of
 * a wide job may fail together, and each failure asks about them.
 *
 * @param members the members of the gang that have not run in this attempt
 * @param late the training replicas that are due to run and do not, through no failure of their own
 */
public record LateReplicas(List<Replica> members, Map<Replica, Stage> late) {

  /** How far a late replica has got. */
  enum Stage {
    /** Its pod has no node, or one that is down. */
    UNPLACED,
    /** Its kubelet has started none of its containers, and may be pulling an image. */
    CREATING,
    /** Its init containers run. */
    INITIALIZING
  }

  public static LateReplicas of(PlanContext context) {
    Job job = context.job();
    Map<Replica, Stage> late = new HashMap<>();
    for (Role role : StartOrderPolicy.openRoles(context)) {
      for (Replica replica : role.members()) {
        if (job.workload().dependencies().trains(replica) && !context.journal().hasEnded(replica)) {
          stageOf(context, replica).ifPresent(stage -> late.put(replica, stage));
        }
      }
    }
    List<Replica> members =
        job.workload().replicas().stream()
            .filter(replica -> job.isInGang(replica) && !context.journal().ran().contains(replica))
            .toList();
    return new LateReplicas(members, late);
  }

  boolean hasMemberBeside(Replica replica) {
    return members.stream().anyMatch(peer -> !peer.equals(replica));
  }

  /** Whether another replica is late, and has got no further than a stage. */
  boolean hasPeerUpTo(Stage furthest, Replica replica) {
    return late.entrySet().stream()
        .anyMatch(
            peer -> !peer.getKey().equals(replica) && peer.getValue().compareTo(furthest) <= 0);
  }

  private static Optional<Stage> stageOf(PlanContext context, Replica replica) {
    ObservedPod pod = context.children().podOf(replica).orElse(null);
    if (pod != null
        && (pod.state().unscheduled() != null
            || LostNodePolicy.downSince(context, pod).isPresent())) {
      return Optional.of(Stage.UNPLACED);
    }
    // Replicas that all fail before they run must not excuse each other for ever.
    ReplicaHistory history = context.journal().lineageOf(replica);
    if (history.failed() || history.exitsSeen() > 0 || (pod != null && StateResolver.hasRun(pod))) {
      return Optional.empty();
    }
    if (pod == null || pod.node().isEmpty()) {
      return Optional.of(Stage.UNPLACED);
    }
    return Optional.of(StateResolver.hasStarted(pod) ? Stage.INITIALIZING : Stage.CREATING);
  }
}

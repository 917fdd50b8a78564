package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.RoleDependencies;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import java.util.List;
import java.util.Optional;

/**
 * Finds a gang member whose pod came and went while no operator ran.
 *
 * <p>A pod is created before the status lists it as launched. If a member's pod was requested, and
 * is missing when a peer is first seen to have succeeded, it has most likely been lost. The peer
 * may then have done no more than save a checkpoint. So has a worker that is missing when its
 * launcher is first seen to have run, and that launcher may hang.
 */
public final class UnrecordedLossDetector {
  /**
   * A pod that can never be created may look lost in every attempt. So no loss is assumed after
   * this many restarts in a row.
   */
  private static final int MAX_RESTARTS_IN_A_ROW = 3;

  private UnrecordedLossDetector() {}

  /** The context must have this pass's successes recorded. */
  public static PolicyResult<ReplicaResult> detect(PlanContext context) {
    Job job = context.job();
    AttemptStatus attempt = context.attempt();
    if (!job.isGang() || !(hasNewSuccess(context) || hasJustLaunched(context))) {
      return PolicyResult.none();
    }
    for (Replica replica : requestedReplicas(context)) {
      Optional<Role> role = context.roleOf(replica).filter(it -> replica.index() < it.replicas());
      if (role.isPresent() && job.isInGang(replica) && isAbsentFrom(attempt, replica)) {
        return PodClassifier.vanished(context, role.get(), replica);
      }
    }
    return PolicyResult.none();
  }

  /** A success says nothing about a peer whose pod may be impossible to create. */
  private static boolean hasNewSuccess(PlanContext context) {
    RetryDelay delay = context.attempt().delay();
    return !context.attempt().succeeded().equals(context.storedAttempt().succeeded())
        && context.observed().refusal() == null
        && (delay == null || delay.streak() < MAX_RESTARTS_IN_A_ROW);
  }

  /** A launcher that is not elastic starts only once all its workers answer. */
  private static boolean hasJustLaunched(PlanContext context) {
    RoleDependencies roles = context.workload().dependencies();
    Replica launcher = new Replica(roles.launcher(), 0);
    return roles.hasLauncher()
        && roles.gang().containsAll(roles.training())
        && context.attempt().ran().contains(launcher)
        && !context.storedAttempt().ran().contains(launcher);
  }

  private static List<Replica> requestedReplicas(PlanContext context) {
    AttemptStatus stored = context.storedAttempt();
    // Kubeflow reports a job as running, but does not store which replicas have a pod.
    boolean firstBatchIsUnrecorded =
        stored.launched().isEmpty() && context.job().status().state() != JobState.RUNNING;
    return firstBatchIsUnrecorded
        ? StartOrderPolicy.firstBatch(context.job())
        : stored.requested().members();
  }

  /** A replica whose pod the operator has retired itself is known to have none. */
  private static boolean isAbsentFrom(AttemptStatus attempt, Replica replica) {
    boolean retired =
        attempt.historyOf(replica).generation() > 0 && !attempt.requested().contains(replica);
    return !attempt.launched().contains(replica) && !attempt.hasEnded(replica) && !retired;
  }
}

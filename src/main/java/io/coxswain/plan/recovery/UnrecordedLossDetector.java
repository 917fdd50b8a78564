package io.coxswain.plan.recovery;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.AttemptStatus.ReplicaHistory;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.PolicyResult;
import io.coxswain.plan.failure.DisruptionDetector;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.StartOrderPolicy;
import java.util.List;

/**
 * Finds a gang member whose pod came and went while no operator ran.
 *
 * <p>Pods are created before the status lists them. If no operator ran from then until a member had
 * succeeded, a member that has no pod has most likely had one and lost it.
 */
public final class UnrecordedLossDetector {
  /**
   * A member that ends before its peers' pods can be created looks like an unrecorded loss in every
   * attempt, so only this many in a row are believed.
   */
  private static final int MAX_IN_A_ROW = 2;

  private static final int NO_POSITION = -1;

  private UnrecordedLossDetector() {}

  /** The context must have this pass's successes and the end of training recorded. */
  public static PolicyResult<ReplicaResult> detect(PlanContext context) {
    Job job = context.job();
    RetryDelay delay = context.attempt().delay();
    if (!job.isGang()
        || context.attempt().succeeded().isEmpty()
        || context.observed().refusal() != null
        || startedUnderAnotherOperator(context)
        || (delay != null && delay.streak() > MAX_IN_A_ROW)) {
      return PolicyResult.none();
    }
    for (Role role : rolesThatStartedUnseen(context)) {
      for (Replica replica : role.members()) {
        if (job.isInGang(replica) && isAbsentFrom(context.attempt(), replica)) {
          return PodClassifier.vanished(context, role, replica);
        }
      }
    }
    return PolicyResult.none();
  }

  /** Kubeflow and release 0.1.0 report a job as running, but do not store which replicas ran. */
  private static boolean startedUnderAnotherOperator(PlanContext context) {
    return context.job().status().state() == JobState.RUNNING
        && context.storedAttempt().ran().isEmpty();
  }

  /**
   * The roles whose turn to start had come, and that no operator saw running. Without a start order
   * that is all roles or none.
   */
  private static List<Role> rolesThatStartedUnseen(PlanContext context) {
    Job job = context.job();
    int lastSeen = lastPositionIn(job, context.storedAttempt().ran());
    int lastDue =
        context.hasTrainingEnded() && mayAssumeAllStarted(job, lastSeen)
            ? Integer.MAX_VALUE
            : lastPositionIn(job, context.attempt().launched());
    return job.workload().roles().stream()
        .filter(role -> StartOrderPolicy.positionOf(job, role) > lastSeen)
        .filter(role -> StartOrderPolicy.positionOf(job, role) <= lastDue)
        .toList();
  }

  /**
   * Training rarely ends without a role, unless an operator saw that role wait for its turn. If no
   * operator saw any role run, this is too uncertain to spend a retry on or to fail the job for.
   */
  private static boolean mayAssumeAllStarted(Job job, int lastSeen) {
    return lastSeen == NO_POSITION
        ? DisruptionDetector.areDisruptionsFree(job)
        : job.status().recovery().reason() != ReasonCode.START_ORDER;
  }

  private static int lastPositionIn(Job job, ReplicaIndexSet replicas) {
    return job.workload().roles().stream()
        .filter(role -> !replicas.of(role.key()).isEmpty())
        .mapToInt(role -> StartOrderPolicy.positionOf(job, role))
        .max()
        .orElse(NO_POSITION);
  }

  /** A replica whose pod the operator has retired itself is known to have none. */
  private static boolean isAbsentFrom(AttemptStatus attempt, Replica replica) {
    ReplicaHistory history = attempt.historyOf(replica);
    return !attempt.launched().contains(replica)
        && !attempt.hasEnded(replica)
        && history.generation() == 0
        && history.delay() == null;
  }
}

package io.coxswain.plan.status;

import io.coxswain.model.Replica;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import java.util.Optional;

/**
 * Works out the state of a job that is neither finished nor suspended, from all its pods at once.
 */
public final class StateResolver {
  private StateResolver() {}

  public static JobState stateOf(PlanContext context) {
    if (context.hasTrainingEnded()) {
      return JobState.RUNNING;
    }
    if (firstRestartingReplica(context).isPresent()) {
      return JobState.RESTARTING;
    }
    String successRole = context.workload().successRole();
    boolean successRoleRuns =
        context.livePods().stream()
            .anyMatch(pod -> pod.isRunning() && pod.replica().role().equals(successRole));
    return successRoleRuns || context.job().status().state() == JobState.RUNNING
        ? JobState.RUNNING
        : JobState.PENDING;
  }

  /** A replica that lost its pod, and whose next pod has not run yet. */
  static Optional<Replica> firstRestartingReplica(PlanContext context) {
    AttemptStatus attempt = context.attempt();
    return context.workload().replicas().stream()
        .filter(
            replica ->
                isPartOfGangRestart(context, replica) || attempt.historyOf(replica).delay() != null)
        .filter(replica -> hasYetToRun(context, replica))
        .findFirst();
  }

  /** Whether other replicas go on training while one that restarts alone is being replaced. */
  static boolean othersKeepTraining(PlanContext context) {
    return context.workload().replicas().stream()
            .noneMatch(
                replica -> isPartOfGangRestart(context, replica) && hasYetToRun(context, replica))
        && context.livePods().stream()
            .anyMatch(pod -> pod.isRunning() && context.trains(pod.replica()));
  }

  /** A gang restart is over once the members and the role that decides success have run. */
  private static boolean isPartOfGangRestart(PlanContext context, Replica replica) {
    return context.attempt().delay() != null
        && !context.attempt().underWay()
        && (context.job().isInGang(replica)
            || replica.role().equals(context.workload().successRole()));
  }

  private static boolean hasYetToRun(PlanContext context, Replica replica) {
    return !context.attempt().hasEnded(replica) && !context.hasRun(replica);
  }
}

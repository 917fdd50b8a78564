package io.coxswain.plan.status;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import java.util.List;
import java.util.Optional;

/** The state of a job that goes on, worked out from all its pods at once. */
public final class StateResolver {
  private StateResolver() {}

  public static JobState stateOf(PlanContext context) {
    if (FinishTimeoutPolicy.hasBegun(context)) {
      return JobState.RUNNING;
    }
    if (restarting(context).isPresent()) {
      return JobState.RESTARTING;
    }
    String decider = context.job().workload().successRole();
    boolean deciderRuns =
        context.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && pod.replica().role().equals(decider));
    return deciderRuns || context.job().status().state() == JobState.RUNNING
        ? JobState.RUNNING
        : JobState.PENDING;
  }

  /** A replica that lost its pod, and whose next one has not run yet. */
  static Optional<Replica> restarting(PlanContext context) {
    RecoveryStatusBuilder journal = context.journal();
    return context.job().workload().replicas().stream()
        .filter(
            replica -> awaitsGangRestart(context, replica) || journal.delayOf(replica).isPresent())
        .filter(
            replica ->
                !journal.hasEnded(replica)
                    && context.children().podOf(replica).filter(StateResolver::hasRun).isEmpty())
        .findFirst();
  }

  /** Whether the job trains on while a replica that restarts alone is being replaced. */
  static boolean trainsOn(PlanContext context) {
    Job job = context.job();
    return job.workload().replicas().stream()
            .noneMatch(replica -> awaitsGangRestart(context, replica))
        && context.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && job.workload().dependencies().trains(pod.replica()));
  }

  /** Whether a gang restart is not over until this replica runs. */
  static boolean awaitsGangRestart(PlanContext context, Replica replica) {
    RecoveryStatusBuilder journal = context.journal();
    return journal.attemptDelay().isPresent()
        && !journal.isUnderWay()
        && (context.job().isInGang(replica)
            || replica.role().equals(context.job().workload().successRole()))
        && !journal.hasEnded(replica)
        && context.children().podOf(replica).filter(StateResolver::hasRun).isEmpty();
  }

  static boolean isRunning(ObservedPod pod) {
    return !pod.gone() && pod.state().phase() == Phase.RUNNING;
  }

  public static boolean hasRun(ObservedPod pod) {
    PodState state = pod.state();
    return state.phase() == Phase.RUNNING
        || state.phase() == Phase.SUCCEEDED
        || state.containers().stream().anyMatch(container -> container.ended() != null);
  }

  /** Whether any of a pod's containers has run, if only an init container. */
  public static boolean hasStarted(ObservedPod pod) {
    return hasRun(pod)
        || pod.state().initContainers().stream()
            .anyMatch(each -> each.running() || each.ended() != null || each.previous() != null);
  }

  /** The phase follows the containers by a second or two, so the containers are looked at too. */
  public static boolean hasStopped(Job job, ObservedPod pod) {
    List<PodState.Container> containers = pod.state().containers();
    return pod.state().phase().isFinal()
        || (!containers.isEmpty()
            && containers.stream().allMatch(each -> staysDown(job, pod, each)));
  }

  public static boolean staysDown(Job job, ObservedPod pod, PodState.Container container) {
    return job.workload()
        .role(pod.replica().role())
        .filter(role -> role.template().staysDown(container, pod.restartPolicy()))
        .isPresent();
  }
}

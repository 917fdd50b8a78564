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

  public static JobState stateOf(PlanContext pass) {
    if (FinishTimeoutPolicy.hasBegun(pass)) {
      return JobState.RUNNING;
    }
    if (restarting(pass).isPresent()) {
      return JobState.RESTARTING;
    }
    String decider = pass.job().workload().decider();
    boolean deciderRuns =
        pass.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && pod.replica().role().equals(decider));
    return deciderRuns || pass.job().status().state() == JobState.RUNNING
        ? JobState.RUNNING
        : JobState.PENDING;
  }

  /** A replica that lost its pod, and whose next one has not run yet. */
  static Optional<Replica> restarting(PlanContext pass) {
    RecoveryStatusBuilder journal = pass.journal();
    return pass.job().workload().replicas().stream()
        .filter(replica -> awaitsGangRestart(pass, replica) || journal.delayOf(replica).isPresent())
        .filter(
            replica ->
                !journal.hasEnded(replica)
                    && pass.children().podOf(replica).filter(StateResolver::hasRun).isEmpty())
        .findFirst();
  }

  /** Whether the job trains on while a replica that restarts alone is being replaced. */
  static boolean trainsOn(PlanContext pass) {
    Job job = pass.job();
    return job.workload().replicas().stream().noneMatch(replica -> awaitsGangRestart(pass, replica))
        && pass.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && job.workload().rules().trains(pod.replica()));
  }

  /** Whether a gang restart is not over until this replica runs. */
  static boolean awaitsGangRestart(PlanContext pass, Replica replica) {
    RecoveryStatusBuilder journal = pass.journal();
    return journal.attemptDelay().isPresent()
        && !journal.isUnderWay()
        && (pass.job().isInGang(replica) || replica.role().equals(pass.job().workload().decider()))
        && !journal.hasEnded(replica)
        && pass.children().podOf(replica).filter(StateResolver::hasRun).isEmpty();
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

package io.coxswain.plan;

import io.coxswain.job.Job;
import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.PodState.Phase;
import io.coxswain.job.Replica;
import io.coxswain.job.State;
import java.util.List;
import java.util.Optional;

/** The state of a job that goes on, worked out from all its pods at once. */
final class Progress {
  private Progress() {}

  static State stateOf(Pass pass) {
    if (Completion.hasBegun(pass)) {
      return State.RUNNING;
    }
    if (restarting(pass).isPresent()) {
      return State.RESTARTING;
    }
    String decider = pass.job().workload().decider();
    boolean deciderRuns =
        pass.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && pod.replica().role().equals(decider));
    return deciderRuns || pass.job().status().state() == State.RUNNING
        ? State.RUNNING
        : State.PENDING;
  }

  /** A replica that lost its pod, and whose next one has not run yet. */
  static Optional<Replica> restarting(Pass pass) {
    Journal journal = pass.journal();
    return pass.job().workload().replicas().stream()
        .filter(replica -> awaitsGangRestart(pass, replica) || journal.delayOf(replica).isPresent())
        .filter(
            replica ->
                !journal.hasEnded(replica)
                    && pass.children().podOf(replica).filter(Progress::hasRun).isEmpty())
        .findFirst();
  }

  /** Whether the job trains on while a replica that restarts alone is being replaced. */
  static boolean trainsOn(Pass pass) {
    Job job = pass.job();
    return job.workload().replicas().stream().noneMatch(replica -> awaitsGangRestart(pass, replica))
        && pass.children().livePods().stream()
            .anyMatch(pod -> isRunning(pod) && job.workload().rules().trains(pod.replica()));
  }

  /** Whether a gang restart is not over until this replica runs. */
  static boolean awaitsGangRestart(Pass pass, Replica replica) {
    Journal journal = pass.journal();
    return journal.attemptDelay().isPresent()
        && !journal.isUnderWay()
        && (pass.job().isInGang(replica) || replica.role().equals(pass.job().workload().decider()))
        && !journal.hasEnded(replica)
        && pass.children().podOf(replica).filter(Progress::hasRun).isEmpty();
  }

  static boolean isRunning(Pod pod) {
    return !pod.gone() && pod.state().phase() == Phase.RUNNING;
  }

  static boolean hasRun(Pod pod) {
    PodState state = pod.state();
    return state.phase() == Phase.RUNNING
        || state.phase() == Phase.SUCCEEDED
        || state.containers().stream().anyMatch(container -> container.ended() != null);
  }

  /** Whether any of a pod's containers has run, if only an init container. */
  static boolean hasStarted(Pod pod) {
    return hasRun(pod)
        || pod.state().initContainers().stream()
            .anyMatch(each -> each.running() || each.ended() != null || each.previous() != null);
  }

  /** The phase follows the containers by a second or two, so the containers are looked at too. */
  static boolean hasStopped(Job job, Pod pod) {
    List<PodState.Container> containers = pod.state().containers();
    return pod.state().phase().isFinal()
        || (!containers.isEmpty()
            && containers.stream().allMatch(each -> staysDown(job, pod, each)));
  }

  static boolean staysDown(Job job, Pod pod, PodState.Container container) {
    return job.workload()
        .role(pod.replica().role())
        .filter(role -> role.template().staysDown(container, pod.restartPolicy()))
        .isPresent();
  }
}

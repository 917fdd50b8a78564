package io.coxswain.plan;

import io.coxswain.job.Pod;
import io.coxswain.job.PodState;
import io.coxswain.job.PodState.Phase;
import io.coxswain.job.Replica;
import io.coxswain.job.State;
import java.util.Optional;

/** The state of a job that goes on, worked out from all its pods at once. */
final class Progress {
  private Progress() {}

  static State stateOf(Pass pass) {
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
    boolean wholeGang = journal.attemptDelay().isPresent() && !journal.isUnderWay();
    return pass.job().workload().replicas().stream()
        .filter(replica -> wholeGang || journal.delayOf(replica).isPresent())
        .filter(
            replica ->
                !journal.hasEnded(replica)
                    && pass.children().podOf(replica).filter(Progress::hasRun).isEmpty())
        .findFirst();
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
}

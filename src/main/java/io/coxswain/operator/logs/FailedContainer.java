package io.coxswain.operator.logs;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Termination;
import io.coxswain.model.observed.WrapperCommand;
import io.coxswain.model.observed.WrapperState;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.FailureLog.Excerpt;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * Identifies a run of a container that ended with an error, and whose log the kubelet should still
 * have.
 *
 * @param excerpt describes the run, but has no text yet
 */
record FailedContainer(Excerpt excerpt, LogRequest log) {

  /** Finds the failed runs in a job's pods. The plan says which pods are at fault. */
  static List<FailedContainer> findAll(Job job, Plan plan, List<ChildResource> children) {
    List<FailedContainer> failed = new ArrayList<>();
    for (ChildResource child : children) {
      if (child instanceof ObservedPod pod && !pod.gone() && pod.owner().equals(job.id().uid())) {
        for (Container container : containersOf(pod)) {
          Termination previous = container.previous();
          if (previous != null && previous.failed()) {
            failed.add(of(plan, pod, previous, LogRequest.previous(pod, container)));
          }
          Termination ended = container.ended();
          if (ended != null && ended.failed() && !wasStoppedInPlace(pod, ended)) {
            failed.add(of(plan, pod, ended, LogRequest.current(pod, container)));
          }
        }
      }
    }
    return failed;
  }

  /**
   * Returns the containers whose failure would count. One that was stopped has not failed, so this
   * leaves out what happened after a pod's deletion, and sidecars once the main containers have
   * started.
   */
  private static List<Container> containersOf(ObservedPod pod) {
    PodState state = pod.deletion() == null ? pod.state() : pod.deletion().stateAtRequest();
    if (state == null || pod.stopRequested()) {
      return List.of();
    }
    for (Container container : state.containers()) {
      if (container.running() || container.ended() != null || container.previous() != null) {
        return state.containers();
      }
    }
    return state.initContainers();
  }

  private static boolean wasStoppedInPlace(ObservedPod pod, Termination end) {
    WrapperState wrapper = pod.wrapper();
    return wrapper != null
        && wrapper.command().is(WrapperCommand.Action.STOP)
        && end.code() == WrapperState.STOPPED_CODE;
  }

  private static FailedContainer of(Plan plan, ObservedPod pod, Termination end, LogRequest log) {
    return new FailedContainer(
        new Excerpt(
            pod.name(),
            pod.node(),
            log.container(),
            pod.incarnation().attempt(),
            pod.incarnation().generation(),
            pod.wrapper() == null ? log.run() : 0,
            requireNonNullElse(end.time(), pod.created()),
            end.effectiveCode(),
            isBlamed(plan, pod),
            "",
            null),
        log);
  }

  private static boolean isBlamed(Plan plan, ObservedPod pod) {
    RecoveryStatus recovery = plan.status().recovery();
    AttemptStatus.HeldFailure held = recovery.attempt().held();
    return (held != null && held.pod().equals(pod.name()))
        || plan.podAtFault().equals(pod.name())
        || recovery.history().stream()
            .anyMatch(
                restart ->
                    restart.pod().equals(pod.name())
                        && restart.attempt() == pod.incarnation().attempt());
  }
}

package io.coxswain.plan.status;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.reason.TerminationMessages;
import java.util.Optional;
import java.util.Set;

/** What keeps a live pod from working, in Kubernetes' own words. */
public final class PodWaitingReason {
  private static final Set<String> ROUTINE = Set.of("", "ContainerCreating", "PodInitializing");

  private PodWaitingReason() {}

  public static Optional<String> of(ObservedPod pod) {
    return remarkOn(pod).map(diagnostic -> lead(pod) + diagnostic);
  }

  /** A failing pull takes turns with its back-off for ever, so the words stay with the latter. */
  static Optional<String> stillAsSaid(ObservedPod pod, String said) {
    int start = said.indexOf(lead(pod) + "ImagePullBackOff");
    return remarkOn(pod)
        .filter(diagnostic -> start >= 0 && diagnostic.reason().equals("ErrImagePull"))
        .map(diagnostic -> said.substring(start));
  }

  private static String lead(ObservedPod pod) {
    return ReplicaResult.subject(pod.name(), pod.node()) + " is waiting: ";
  }

  static Optional<Diagnostic> remarkOn(ObservedPod pod) {
    for (Container container : pod.state().allContainers()) {
      Diagnostic waiting = container.waiting();
      if (waiting != null && !ROUTINE.contains(waiting.reason())) {
        // The kubelet's own message for a crash loop changes with each delay, and says less.
        boolean crashed = waiting.reason().equals("CrashLoopBackOff");
        return Optional.of(
            crashed
                ? lastCrash(container)
                    .map(crash -> new Diagnostic(waiting.reason(), crash, null))
                    .orElse(waiting)
                : waiting);
      }
    }
    return Optional.ofNullable(pod.state().unscheduled());
  }

  /** How one of the pod's containers ended before the kubelet last restarted it. */
  public static Optional<String> lastRestart(ObservedPod pod) {
    return pod.state().allContainers().stream()
        .filter(container -> container.restarts() > 0)
        .findFirst()
        .map(
            container ->
                ReplicaResult.subject(pod.name(), pod.node())
                    + " was restarted"
                    + lastCrash(container).map(crash -> ": " + crash).orElse(""));
  }

  /** The step that a pod which is in no trouble has reached. */
  static String stepOf(ObservedPod pod) {
    if (pod.node().isEmpty()) {
      return "is not scheduled yet";
    }
    return pod.state().initContainers().stream()
        .filter(container -> container.ended() == null)
        .findFirst()
        .map(
            container ->
                "is waiting for init container " + container.name() + " on node " + pod.node())
        .orElse("is starting on node " + pod.node());
  }

  private static Optional<String> lastCrash(Container container) {
    return Optional.ofNullable(container.previous())
        .map(end -> "container " + container.name() + " had " + TerminationMessages.describe(end));
  }
}

package io.coxswain.plan.failure;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.observed.PodState.Phase;
import java.util.Optional;
import java.util.Set;

/**
 * The disruptions by a kubelet that the job itself may have caused, for example by filling the
 * node's memory. {@link FreeDisruptionLimit} bounds how often they cost no retry.
 */
public enum KubeletDisruption {
  /** A kubelet evicted the pod because its node ran short of memory or disk. */
  EVICTION,
  /** A kubelet refused to start the pod, or lost it in a reboot. */
  REJECTION;

  /** A kubelet's reasons for rejecting a pod, beside {@code OutOf} and a resource's name. */
  private static final Set<String> REJECTION_REASONS =
      Set.of(
          "UnexpectedAdmissionError",
          "NodeAffinity",
          "NodePorts",
          "NodeShutdown",
          "Shutdown",
          "TaintToleration",
          "TopologyAffinityError");

  /** What a kubelet says of a container that it no longer finds when it starts again. */
  private static final Set<String> LOST_REASONS = Set.of("Unknown", "ContainerStatusUnknown");

  public static Optional<KubeletDisruption> of(ObservedPod pod) {
    if (wasEvictedForPressure(pod)) {
      return Optional.of(EVICTION);
    }
    return wasRejected(pod) || wasLostInReboot(pod) ? Optional.of(REJECTION) : Optional.empty();
  }

  /**
   * A pod that exceeds its own limits is also Evicted. It differs in that the kubelet's message
   * does not blame the node, and the kubelet sets no DisruptionTarget.
   */
  static boolean wasEvictedForPressure(ObservedPod pod) {
    Diagnostic kubelet = pod.state().kubeletReason();
    Diagnostic condition = pod.state().disruption();
    return kubelet != null
        && kubelet.reason().equals("Evicted")
        && (kubelet.message().contains("The node ")
            || (condition != null && DisruptionDetector.isByKubelet(condition)));
  }

  static boolean wasRejected(ObservedPod pod) {
    Diagnostic kubelet = pod.state().kubeletReason();
    return kubelet != null
        && pod.state().phase() == Phase.FAILED
        && (REJECTION_REASONS.contains(kubelet.reason())
            || kubelet.reason().startsWith("OutOf")
            || kubelet.message().startsWith("Pod was rejected"));
  }

  /** A pod that is deleted or evicted can show the same reasons, but is an ordinary disruption. */
  static boolean wasLostInReboot(ObservedPod pod) {
    PodState state = pod.state();
    return pod.restartPolicy() == RestartPolicy.NEVER
        && !pod.isDeleting()
        && state.kubeletReason() == null
        && state.disruption() == null
        && state.containers().stream().anyMatch(KubeletDisruption::wasLost)
        && state.allContainers().stream().noneMatch(KubeletDisruption::failedByItself);
  }

  private static boolean wasLost(Container container) {
    return container.ended() != null && LOST_REASONS.contains(container.ended().reason());
  }

  private static boolean failedByItself(Container container) {
    return container.ended() != null && container.ended().failed() && !wasLost(container);
  }
}

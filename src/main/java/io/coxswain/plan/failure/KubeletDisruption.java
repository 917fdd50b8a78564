package io.coxswain.plan.failure;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Diagnostic;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A sort of disruption that is free only so many times a job, because the job itself may be its
 * cause. After that it counts as a retryable failure.
 */
public enum KubeletDisruption {
  /** A kubelet evicted the pod because its node ran short of memory or disk. */
  EVICTION(3, "evictions"),
  /** A kubelet refused to start the pod, or lost it in a reboot. */
  REJECTION(10, "losses");

  /** What a kubelet writes when it refuses a pod, beside {@code OutOf} and a resource's name. */
  private static final Set<String> REFUSALS =
      Set.of(
          "UnexpectedAdmissionError",
          "NodeAffinity",
          "NodePorts",
          "NodeShutdown",
          "Shutdown",
          "TaintToleration",
          "TopologyAffinityError");

  /** What a kubelet says of a container that it no longer finds running when it starts again. */
  private static final Set<String> LOST = Set.of("Unknown", "ContainerStatusUnknown");

  private static final Duration ONE_INCIDENT = Duration.ofMinutes(1);

  private final int free;
  private final String plural;

  KubeletDisruption(int free, String plural) {
    this.free = free;
    this.plural = plural;
  }

  /** The allowance that a pod's end draws on, if any. */
  public static Optional<KubeletDisruption> of(ObservedPod pod) {
    if (wasEvictedForPressure(pod)) {
      return Optional.of(EVICTION);
    }
    return wasRefused(pod) || wasLostInReboot(pod) ? Optional.of(REJECTION) : Optional.empty();
  }

  /** A pod evicted for exceeding its own limits is also Evicted, but has neither of these signs. */
  static boolean wasEvictedForPressure(ObservedPod pod) {
    Diagnostic verdict = pod.state().kubeletReason();
    Diagnostic mark = pod.state().disruption();
    return verdict != null
        && verdict.reason().equals("Evicted")
        && (verdict.message().contains("The node ")
            || (mark != null && DisruptionDetector.isByKubelet(mark)));
  }

  static boolean wasRefused(ObservedPod pod) {
    Diagnostic verdict = pod.state().kubeletReason();
    return verdict != null
        && pod.state().phase() == PodState.Phase.FAILED
        && (REFUSALS.contains(verdict.reason())
            || verdict.reason().startsWith("OutOf")
            || verdict.message().startsWith("Pod was rejected"));
  }

  /** A pod that is deleted or marked can show the same reasons, and is a plain disruption. */
  static boolean wasLostInReboot(ObservedPod pod) {
    PodState state = pod.state();
    return pod.restartPolicy() == RestartPolicy.NEVER
        && !pod.isDeleting()
        && state.kubeletReason() == null
        && state.disruption() == null
        && state.containers().stream().anyMatch(KubeletDisruption::wasLost)
        && state.allContainers().stream().noneMatch(KubeletDisruption::failedByItself);
  }

  /**
   * Makes failures of the endings past their allowance, which only a recorded restart draws on.
   * Pods that one node loses together draw on it once, or one reboot could use it all.
   */
  static List<ReplicaResult> ration(PlanContext context, List<ReplicaResult> endings) {
    Map<KubeletDisruption, Integer> asked = new EnumMap<>(KubeletDisruption.class);
    Map<String, Boolean> freeByNode = new HashMap<>();
    List<ReplicaResult> rationed = new ArrayList<>();
    for (ReplicaResult result : endings) {
      KubeletDisruption allowance = result.allowance();
      if (allowance == null) {
        rationed.add(result);
      } else if (freeByNode.containsKey(result.node()) || followsLossOnItsNode(context, result)) {
        rationed.add(
            freeByNode.getOrDefault(result.node(), true)
                ? result.asInterruption(null)
                : allowance.charge(result));
      } else {
        boolean free =
            context.journal().used(allowance) + asked.merge(allowance, 1, Integer::sum)
                <= allowance.free;
        if (!result.node().isEmpty()) {
          freeByNode.put(result.node(), free);
        }
        rationed.add(free ? result : allowance.charge(result));
      }
    }
    return rationed;
  }

  private static boolean followsLossOnItsNode(PlanContext context, ReplicaResult result) {
    List<RecoveryStatus.Restart> recent =
        context.journal().history().stream()
            .filter(
                restart ->
                    restart.attempt() == context.journal().attempt()
                        && restart.node().equals(result.node()))
            .filter(restart -> restart.time().plus(ONE_INCIDENT).isAfter(context.now()))
            .toList();
    return !result.node().isEmpty()
        && !recent.isEmpty()
        && !context.job().isInGang(result.replica())
        && recent.stream()
            .noneMatch(restart -> restart.charged() || restart.pod().equals(result.pod()));
  }

  private ReplicaResult charge(ReplicaResult result) {
    return result.judged(
        Verdict.RETRYABLE,
        "%s, after %d such %s that were free".formatted(result.cause(), free, plural));
  }

  private static boolean wasLost(Container container) {
    return container.ended() != null && LOST.contains(container.ended().reason());
  }

  private static boolean failedByItself(Container container) {
    return container.ended() != null && container.ended().failed() && !wasLost(container);
  }
}

package io.coxswain.plan.failure;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.observed.PodState.Container;
import io.coxswain.model.observed.PodState.Remark;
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
    Remark verdict = pod.state().verdict();
    Remark mark = pod.state().disruption();
    return verdict != null
        && verdict.reason().equals("Evicted")
        && (verdict.message().contains("The node ")
            || (mark != null && DisruptionDetector.isByKubelet(mark)));
  }

  static boolean wasRefused(ObservedPod pod) {
    Remark verdict = pod.state().verdict();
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
        && state.verdict() == null
        && state.disruption() == null
        && state.containers().stream().anyMatch(KubeletDisruption::wasLost)
        && state.allContainers().stream().noneMatch(KubeletDisruption::failedByItself);
  }

  /**
   * Makes failures of the endings past their allowance, which only a recorded restart draws on.
   * Pods that one node loses together draw on it once, or one reboot could use it all.
   */
  static List<ReplicaResult> ration(PlanContext pass, List<ReplicaResult> endings) {
    Map<KubeletDisruption, Integer> asked = new EnumMap<>(KubeletDisruption.class);
    Map<String, Boolean> freeByNode = new HashMap<>();
    List<ReplicaResult> rationed = new ArrayList<>();
    for (ReplicaResult ending : endings) {
      KubeletDisruption allowance = ending.allowance();
      if (allowance == null) {
        rationed.add(ending);
      } else if (freeByNode.containsKey(ending.node()) || followsLossOnItsNode(pass, ending)) {
        rationed.add(
            freeByNode.getOrDefault(ending.node(), true)
                ? ending.asInterruption(null)
                : allowance.charge(ending));
      } else {
        boolean free =
            pass.journal().used(allowance) + asked.merge(allowance, 1, Integer::sum)
                <= allowance.free;
        if (!ending.node().isEmpty()) {
          freeByNode.put(ending.node(), free);
        }
        rationed.add(free ? ending : allowance.charge(ending));
      }
    }
    return rationed;
  }

  private static boolean followsLossOnItsNode(PlanContext pass, ReplicaResult ending) {
    List<RecoveryStatus.Restart> recent =
        pass.journal().history().stream()
            .filter(
                restart ->
                    restart.attempt() == pass.journal().attempt()
                        && restart.node().equals(ending.node()))
            .filter(restart -> restart.time().plus(ONE_INCIDENT).isAfter(pass.now()))
            .toList();
    return !ending.node().isEmpty()
        && !recent.isEmpty()
        && !pass.job().isInGang(ending.replica())
        && recent.stream()
            .noneMatch(restart -> restart.charged() || restart.pod().equals(ending.pod()));
  }

  private ReplicaResult charge(ReplicaResult ending) {
    return ending.judged(
        Verdict.RETRYABLE,
        "%s, after %d such %s that were free".formatted(ending.cause(), free, plural));
  }

  private static boolean wasLost(Container container) {
    return container.ended() != null && LOST.contains(container.ended().reason());
  }

  private static boolean failedByItself(Container container) {
    return container.ended() != null && container.ended().failed() && !wasLost(container);
  }
}

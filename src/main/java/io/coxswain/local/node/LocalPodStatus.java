package io.coxswain.local.node;

import static io.coxswain.local.host.PortAllocator.LOOPBACK;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HostIP;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a pod's status that its node decides. */
public record LocalPodStatus(
    String phase,
    boolean deadlineExceeded,
    boolean initialized,
    List<ContainerStatus> inits,
    List<ContainerStatus> mains) {

  /**
   * Returns the stored status with these values written into it. Conditions that other controllers
   * set are kept.
   */
  PodStatus mergeInto(PodStatus stored, Instant startTime, Instant now) {
    boolean ready = mains.stream().allMatch(ContainerStatus::getReady);
    String whyNotReady =
        switch (phase) {
          case "Succeeded" -> "PodCompleted";
          case "Failed" -> "PodFailed";
          default -> "ContainersNotReady";
        };
    Map<String, PodCondition> conditions = new LinkedHashMap<>();
    stored.getConditions().forEach(condition -> conditions.put(condition.getType(), condition));
    set(conditions, "PodScheduled", true, "", now);
    set(conditions, "Initialized", initialized, "ContainersNotInitialized", now);
    set(conditions, "Ready", ready, whyNotReady, now);
    set(conditions, "ContainersReady", ready, whyNotReady, now);
    PodStatusBuilder status = new PodStatusBuilder(stored);
    if (deadlineExceeded) {
      status
          .withReason("DeadlineExceeded")
          .withMessage("The pod ran past its activeDeadlineSeconds");
    }
    return status
        .withPhase(phase)
        .withStartTime(timestamp(startTime))
        .withHostIP(LOOPBACK)
        .withHostIPs(new HostIP(LOOPBACK))
        .withPodIP(LOOPBACK)
        .withPodIPs(new PodIP(LOOPBACK))
        .withConditions(List.copyOf(conditions.values()))
        .withInitContainerStatuses(inits)
        .withContainerStatuses(mains)
        .build();
  }

  /** Formats a time as the API server stores it, in whole seconds. */
  public static String timestamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static void set(
      Map<String, PodCondition> conditions,
      String type,
      boolean holds,
      String whyNot,
      Instant now) {
    String status = holds ? "True" : "False";
    PodCondition before = conditions.get(type);
    boolean unchanged = before != null && status.equals(before.getStatus());
    PodConditionBuilder after =
        unchanged
            ? new PodConditionBuilder(before)
            : new PodConditionBuilder().withType(type).withLastTransitionTime(timestamp(now));
    conditions.put(type, after.withStatus(status).withReason(holds ? null : whyNot).build());
  }
}

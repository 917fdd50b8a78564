package io.coxswain.plan.failure;

import io.coxswain.model.rules.Verdict;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PodEndReason;
import io.coxswain.plan.reason.PodLocation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns a {@link KubeletDisruption} into a retryable failure once the job has had too many. Pods
 * that one node loses together count as one, or a single reboot could reach the limit.
 */
public final class FreeDisruptionLimit {
  private static final int FREE_EVICTIONS = 3;
  private static final int FREE_REJECTIONS = 10;

  /** Losses on one node within this time count as one. */
  private static final Duration SAME_INCIDENT = Duration.ofMinutes(1);

  private FreeDisruptionLimit() {}

  /**
   * The results, which come earliest first, with the limit applied. One that is still {@link
   * ReplicaResult#limited} afterwards is added to the stored count when its restart is recorded.
   */
  public static List<ReplicaResult> apply(PlanContext context, List<ReplicaResult> results) {
    Map<KubeletDisruption, Integer> newlySeen = new EnumMap<>(KubeletDisruption.class);
    Map<String, Boolean> freeByNode = new HashMap<>();
    List<ReplicaResult> limited = new ArrayList<>();
    for (ReplicaResult result : results) {
      KubeletDisruption type = result.limited();
      String node = result.pod().node();
      if (type == null) {
        limited.add(result);
      } else if (freeByNode.containsKey(node) || followsFreeLossOnSameNode(context, result)) {
        limited.add(
            freeByNode.getOrDefault(node, true)
                ? result.asInterrupted(null)
                : charge(result, type));
      } else {
        int count = storedCount(context, type) + newlySeen.merge(type, 1, Integer::sum);
        boolean free = count <= limitOf(type);
        if (!node.isEmpty()) {
          freeByNode.put(node, free);
        }
        limited.add(free ? result : charge(result, type));
      }
    }
    return limited;
  }

  /** Whether one more disruption of this type would be free. */
  public static boolean hasFreeLeft(PlanContext context, KubeletDisruption type) {
    return storedCount(context, type) < limitOf(type);
  }

  private static boolean followsFreeLossOnSameNode(PlanContext context, ReplicaResult result) {
    PodLocation pod = result.pod();
    List<Restart> recent =
        context.recovery().history().stream()
            .filter(
                restart ->
                    restart.attempt() == context.attempt().number() && !restart.isByKubelet())
            .filter(restart -> restart.node().equals(pod.node()))
            .filter(restart -> !context.hasPassed(restart.time().plus(SAME_INCIDENT)))
            .toList();
    return !pod.node().isEmpty()
        && !recent.isEmpty()
        && !context.job().isInGang(result.replica())
        && recent.stream()
            .noneMatch(restart -> restart.charged() || restart.pod().equals(pod.name()));
  }

  private static ReplicaResult charge(ReplicaResult result, KubeletDisruption type) {
    return result.withVerdict(
        Verdict.RETRYABLE,
        new PodEndReason.NoLongerFree(
            result.reason(), type == KubeletDisruption.EVICTION, limitOf(type)));
  }

  private static int storedCount(PlanContext context, KubeletDisruption type) {
    return switch (type) {
      case EVICTION -> context.recovery().evictions();
      case REJECTION -> context.recovery().rejections();
    };
  }

  private static int limitOf(KubeletDisruption type) {
    return switch (type) {
      case EVICTION -> FREE_EVICTIONS;
      case REJECTION -> FREE_REJECTIONS;
    };
  }
}

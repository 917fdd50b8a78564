package io.coxswain.autoscale;

import static java.util.Comparator.comparingInt;

import io.coxswain.autoscale.FreeCapacity.NodeCapacity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A node on which a waiting pod would fit, with the trainers that must be removed for that. It is
 * needed when the cluster has enough free in total, but not on any one node.
 *
 * @param victims how many trainers each job loses. A job always loses its highest-numbered
 *     trainers, so some of them may run on other nodes
 */
record PreemptionCandidate(NodeCapacity node, Map<JobAllocation, Integer> victims) {
  /**
   * If a job grew after a pod had already waited this long, the pod did not take capacity that was
   * free. Something else keeps it waiting, such as an affinity rule. Preempting the job for that
   * pod would make the job shrink and grow for ever.
   */
  private static final Duration TIME_TO_SCHEDULE = Duration.ofMinutes(1);

  /**
   * An optional trainer on a node.
   *
   * @param cost how many trainers its job must lose for this one to be removed
   */
  private record Victim(JobAllocation job, PodPlacement placement, int cost) {}

  /**
   * Finds the candidate that costs the fewest trainers.
   *
   * @param jobs the most fulfilled first, since the earlier job is preferred as a victim
   */
  static Optional<PreemptionCandidate> cheapestFor(PodPlacement pod, List<JobAllocation> jobs) {
    Map<NodeCapacity, List<Victim>> byNode = new LinkedHashMap<>();
    for (JobAllocation allocation : jobs) {
      if (isExempt(pod, allocation)) {
        continue;
      }
      int cost = allocation.optional().size();
      for (PodPlacement placement : allocation.optional()) {
        if (placement.node != null) {
          byNode
              .computeIfAbsent(placement.node, unused -> new ArrayList<>())
              .add(new Victim(allocation, placement, cost));
        }
        cost--;
      }
    }
    return byNode.entrySet().stream()
        .flatMap(entry -> of(entry.getKey(), entry.getValue(), pod.requests).stream())
        .min(comparingInt(PreemptionCandidate::cost));
  }

  /** Whether some job is exempt from preemption by this pod. */
  static boolean hasExemptJob(PodPlacement pod, List<JobAllocation> jobs) {
    return jobs.stream().anyMatch(allocation -> isExempt(pod, allocation));
  }

  void preempt() {
    victims.forEach(
        (allocation, count) -> {
          for (int each = 0; each < count; each++) {
            allocation.removeLast("A waiting pod needs room on node " + node.name);
          }
        });
  }

  private static Optional<PreemptionCandidate> of(
      NodeCapacity node, List<Victim> onNode, PodRequests wanted) {
    NodeCapacity simulated = node.copy();
    Map<JobAllocation, Integer> victims = new LinkedHashMap<>();
    onNode.sort(comparingInt(Victim::cost));
    for (Victim victim : onNode) {
      if (!simulated.fits(wanted) && simulated.conflicts(victim.placement().requests, wanted)) {
        simulated.release(victim.placement().requests);
        victims.put(victim.job(), victim.cost());
      }
    }
    return simulated.fits(wanted)
        ? Optional.of(new PreemptionCandidate(node, victims))
        : Optional.empty();
  }

  private static boolean isExempt(PodPlacement pod, JobAllocation allocation) {
    return allocation.job().lastGrown().isAfter(pod.created.plus(TIME_TO_SCHEDULE));
  }

  private int cost() {
    return victims.values().stream().mapToInt(Integer::intValue).sum();
  }
}

package io.coxswain.model.observed;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * The health of the cluster's nodes.
 *
 * @param watched false if the operator may not see nodes, and so knows nothing
 * @param down since when each node has not been Ready, including ones seen to be deleted
 * @param outOfService the nodes that somebody has marked as shut down, with Kubernetes' own taint
 */
public record NodeHealth(
    boolean watched, Set<String> existing, Map<String, Instant> down, Set<String> outOfService) {
  public static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";
  public static final NodeHealth UNKNOWN = new NodeHealth(false, Set.of(), Map.of(), Set.of());

  /** Whether a node does not exist and was not seen to be deleted, so nobody knows since when. */
  public boolean isMissing(String node) {
    return watched && !node.isEmpty() && !existing.contains(node) && !down.containsKey(node);
  }

  /**
   * Whether a node is down and known to be off: it was seen to be deleted, or is out of service.
   */
  public boolean isFenced(String node) {
    return down.containsKey(node) && (!existing.contains(node) || outOfService.contains(node));
  }

  /** Whether so many nodes are down that the fault more likely lies in the network. */
  public boolean suggestsPartition() {
    return existing.size() >= 3
        && down.keySet().stream().filter(existing::contains).count() * 2 > existing.size();
  }
}

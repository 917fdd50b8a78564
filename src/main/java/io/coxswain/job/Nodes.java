package io.coxswain.job;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * The health of the cluster's nodes.
 *
 * @param watched false if the operator may not see nodes, and so knows nothing
 * @param down since when each node has not been Ready, including ones seen to be deleted
 */
public record Nodes(boolean watched, Set<String> existing, Map<String, Instant> down) {
  public static final Nodes UNKNOWN = new Nodes(false, Set.of(), Map.of());

  /** Whether a node does not exist, and nobody can say since when. */
  public boolean isMissing(String node) {
    return watched && !node.isEmpty() && !existing.contains(node) && !down.containsKey(node);
  }

  /** Whether so many nodes are silent that the fault more likely lies in the network. */
  public boolean suggestPartition() {
    return existing.size() >= 3
        && down.keySet().stream().filter(existing::contains).count() * 2 > existing.size();
  }
}

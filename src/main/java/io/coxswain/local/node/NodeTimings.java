package io.coxswain.local.node;

import java.time.Duration;

/**
 * How often the local node checks for what no event announces.
 *
 * @param syncInterval the longest time between two passes over the pods, which is how late the node
 *     may notice the end of a deadline, a grace period or a back-off
 * @param retryInterval how often it looks again for a missing ConfigMap, Secret or host path
 */
public record NodeTimings(Duration syncInterval, Duration retryInterval) {
  static final NodeTimings DEFAULT = new NodeTimings(Duration.ofMillis(250), Duration.ofSeconds(1));
}

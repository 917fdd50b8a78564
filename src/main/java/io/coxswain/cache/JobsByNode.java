package io.coxswain.cache;

import io.coxswain.model.JobKey;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts each job's pods on each node, so that a node's jobs are found without a search. */
final class JobsByNode {
  private final Map<String, Map<JobKey, Integer>> counts = new HashMap<>();

  /** Notes that a job's child was added, changed or removed. Null stands for its absence. */
  void replace(JobKey job, @Nullable ChildResource before, @Nullable ChildResource after) {
    if (!nodeOf(before).equals(nodeOf(after))) {
      count(nodeOf(before), job, -1);
      count(nodeOf(after), job, 1);
    }
  }

  Stream<JobKey> on(Set<String> nodes) {
    return nodes.stream()
        .flatMap(node -> counts.getOrDefault(node, Map.of()).keySet().stream())
        .distinct();
  }

  private void count(String node, JobKey job, int change) {
    if (node.isEmpty()) {
      return;
    }
    Map<JobKey, Integer> jobs = counts.computeIfAbsent(node, unused -> new HashMap<>(4));
    jobs.merge(job, change, Integer::sum);
    jobs.remove(job, 0);
    if (jobs.isEmpty()) {
      counts.remove(node);
    }
  }

  private static String nodeOf(@Nullable ChildResource child) {
    return child instanceof ObservedPod pod ? pod.node() : "";
  }
}

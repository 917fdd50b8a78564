package io.coxswain.metrics;

import io.coxswain.model.Job;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Counts the jobs that avoid each node. Only such nodes have a series, so a large cluster adds
 * none. The operator's event loop owns it.
 */
final class AvoidedNodeGauges {
  private final MeterRegistry registry;
  private final Map<String, Gauge> gauges = new HashMap<>();

  /** Replaced and never modified, because the thread that renders a scrape reads it. */
  private volatile Map<String, Long> jobsByNode = Map.of();

  AvoidedNodeGauges(MeterRegistry registry) {
    this.registry = registry;
  }

  void update(Stream<Job> jobs) {
    jobsByNode =
        jobs.filter(job -> !job.isFinished())
            .flatMap(job -> job.status().recovery().avoidedNodes().stream())
            .collect(Collectors.groupingBy(node -> node, Collectors.counting()));
    for (String node : List.copyOf(gauges.keySet())) {
      if (!jobsByNode.containsKey(node)) {
        registry.remove(gauges.remove(node));
      }
    }
    jobsByNode.keySet().forEach(node -> gauges.computeIfAbsent(node, this::register));
  }

  private Gauge register(String node) {
    return MetricDefinition.AVOIDING_NODE.gauge(
        registry, () -> jobsByNode.getOrDefault(node, 0L), node);
  }
}

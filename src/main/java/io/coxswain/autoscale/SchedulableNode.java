package io.coxswain.autoscale;

import io.coxswain.model.template.ComputeResources;
import io.coxswain.text.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A node that new trainers can be placed on. */
public record SchedulableNode(String name, ComputeResources allocatable) {

  /**
   * Reads a Node object. The result is empty if the node is not Ready, is cordoned, or has a taint
   * that keeps pods off.
   */
  public static Optional<SchedulableNode> of(JsonNode node) {
    boolean ready =
        node.at("/status/conditions")
            .valueStream()
            .anyMatch(
                condition ->
                    Json.text(condition, "type").equals("Ready")
                        && Json.text(condition, "status").equals("True"));
    boolean tainted =
        node.at("/spec/taints")
            .valueStream()
            .anyMatch(taint -> !Json.text(taint, "effect").equals("PreferNoSchedule"));
    if (!ready || tainted || node.at("/spec/unschedulable").asBoolean(false)) {
      return Optional.empty();
    }
    return Optional.of(
        new SchedulableNode(
            Json.text(node.path("metadata"), "name"),
            ComputeResources.of(node.at("/status/allocatable"))));
  }
}

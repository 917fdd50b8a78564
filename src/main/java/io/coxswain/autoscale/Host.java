package io.coxswain.autoscale;

import io.coxswain.job.Json;
import io.coxswain.job.Resources;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A node that new trainers can be placed on. */
public record Host(String name, Resources allocatable) {

  /** Empty for a node that is not Ready, is cordoned, or has a taint that keeps pods off. */
  public static Optional<Host> of(JsonNode node) {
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
        new Host(
            Json.text(node.path("metadata"), "name"),
            Resources.of(node.at("/status/allocatable"))));
  }
}

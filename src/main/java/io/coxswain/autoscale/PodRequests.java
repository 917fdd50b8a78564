package io.coxswain.autoscale;

import io.coxswain.model.template.ComputeResources;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The resources and host ports that a pod takes from its node. */
public record PodRequests(ComputeResources resources, Set<Integer> hostPorts) {

  static PodRequests of(JsonNode podSpec) {
    String field = podSpec.path("hostNetwork").asBoolean(false) ? "containerPort" : "hostPort";
    Set<Integer> ports = new HashSet<>();
    for (JsonNode container : podSpec.path("containers")) {
      container.path("ports").forEach(port -> ports.add(port.path(field).asInt(0)));
    }
    ports.remove(0);
    return new PodRequests(ComputeResources.ofPod(podSpec), Set.copyOf(ports));
  }
}

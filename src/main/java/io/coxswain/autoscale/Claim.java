package io.coxswain.autoscale;

import io.coxswain.job.Resources;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What a pod takes from the node that it runs on. */
public record Claim(Resources resources, Set<Integer> hostPorts) {

  static Claim of(JsonNode podSpec) {
    String field = podSpec.path("hostNetwork").asBoolean(false) ? "containerPort" : "hostPort";
    Set<Integer> ports = new HashSet<>();
    for (JsonNode container : podSpec.path("containers")) {
      container.path("ports").forEach(port -> ports.add(port.path(field).asInt(0)));
    }
    ports.remove(0);
    return new Claim(Resources.ofPod(podSpec), Set.copyOf(ports));
  }
}

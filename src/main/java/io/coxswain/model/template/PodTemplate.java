package io.coxswain.model.template;

import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.PodState;
import io.coxswain.text.Durations;
import io.coxswain.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A role's pod template, with the facts that every pass needs already extracted from it.
 *
 * @param json the template as text, which is immutable and much smaller than a tree
 * @param containers the names of the regular containers
 * @param restartPolicies the policy of each container that has its own, by container name
 * @param port the port on which the role's replicas listen for their peers
 * @param ports all ports of the main container
 * @param toleration how long the template tolerates a node that is unreachable or not ready
 * @param gracePeriod null unless the template sets {@code terminationGracePeriodSeconds}
 */
public record PodTemplate(
    String json,
    String mainContainer,
    List<String> containers,
    Map<String, ContainerRestartPolicy> restartPolicies,
    int port,
    List<Port> ports,
    Duration toleration,
    @Nullable Duration gracePeriod) {

  /** A container port. The name may be empty. */
  public record Port(String name, int number, String protocol) {}

  public static PodTemplate of(JsonNode template, String mainContainer, int port) {
    List<String> containers = new ArrayList<>();
    Map<String, ContainerRestartPolicy> restartPolicies = new HashMap<>();
    List<Port> ports = new ArrayList<>();
    for (JsonNode container : template.path("spec").path("containers")) {
      String name = Json.text(container, "name");
      containers.add(name);
      ContainerRestartPolicy.of(container).ifPresent(own -> restartPolicies.put(name, own));
      if (name.equals(mainContainer)) {
        container.path("ports").forEach(each -> ports.add(portOf(each)));
      }
    }
    return new PodTemplate(
        Json.write(template),
        mainContainer,
        List.copyOf(containers),
        Map.copyOf(restartPolicies),
        port,
        List.copyOf(ports),
        tolerationOf(template),
        gracePeriodOf(template));
  }

  /** Whether a container has ended, and its kubelet is not going to start it again. */
  public boolean staysDown(PodState.Container container, RestartPolicy podPolicy) {
    PodState.Termination end = container.ended();
    ContainerRestartPolicy own = restartPolicies.get(container.name());
    return end != null
        && !(own == null
            ? podPolicy.restartsInPlaceAfter(end.code())
            : own.restartsAfter(end.code()));
  }

  /** Returns a builder that holds a fresh copy of the template. */
  public PodManifestBuilder newBuilder() {
    return newBuilder(0);
  }

  public PodManifestBuilder newBuilder(int attempt) {
    return new PodManifestBuilder((ObjectNode) Json.parse(json), mainContainer, attempt);
  }

  private static Port portOf(JsonNode port) {
    String protocol = Json.text(port, "protocol");
    return new Port(
        Json.text(port, "name"),
        port.path("containerPort").asInt(0),
        protocol.isEmpty() ? "TCP" : protocol);
  }

  private static @Nullable Duration gracePeriodOf(JsonNode template) {
    JsonNode seconds = template.path("spec").path("terminationGracePeriodSeconds");
    return seconds.isNumber() ? Durations.ofSeconds(Math.max(0, seconds.asLong(0))) : null;
  }

  private static Duration tolerationOf(JsonNode template) {
    long seconds = 0;
    for (JsonNode toleration : template.path("spec").path("tolerations")) {
      if (toleratesLostNode(toleration)) {
        seconds = Math.max(seconds, toleration.path("tolerationSeconds").asLong(Long.MAX_VALUE));
      }
    }
    return Durations.ofSeconds(seconds);
  }

  private static boolean toleratesLostNode(JsonNode toleration) {
    String effect = Json.text(toleration, "effect");
    return (effect.isEmpty() || effect.equals("NoExecute"))
        && switch (Json.text(toleration, "key")) {
          case "node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready" -> true;
          case "" -> Json.text(toleration, "operator").equals("Exists");
          default -> false;
        };
  }
}

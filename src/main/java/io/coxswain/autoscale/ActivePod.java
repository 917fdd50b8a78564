package io.coxswain.autoscale;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.text.Json;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Anybody's pod that has not ended.
 *
 * @param owner the UID of its controller, or nothing
 * @param replica set if it has the labels of a training job's pod
 * @param node empty until it is scheduled
 */
public record ActivePod(
    String owner,
    @Nullable Replica replica,
    PodRequests claim,
    Instant created,
    String node,
    Stage stage) {

  public enum Stage {
    STARTING,
    /** The scheduler has found no node for it. */
    TURNED_AWAY,
    RUNNING
  }

  /** Empty for a pod that has ended. */
  public static Optional<ActivePod> of(JsonNode pod) {
    String phase = Json.text(pod.path("status"), "phase");
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      return Optional.empty();
    }
    JsonNode metadata = pod.path("metadata");
    String role = Json.text(metadata.path("labels"), Labels.ROLE);
    int index = metadata.path("labels").path(Labels.INDEX).asInt(-1);
    String node = Json.text(pod.path("spec"), "nodeName");
    return Optional.of(
        new ActivePod(
            controllerOf(metadata),
            role.isEmpty() || index < 0 ? null : new Replica(role, index),
            PodRequests.of(pod.path("spec")),
            requireNonNullElse(Json.time(metadata, "creationTimestamp"), Instant.EPOCH),
            node,
            phase.equals("Running")
                ? Stage.RUNNING
                : node.isEmpty() && isUnschedulable(pod) ? Stage.TURNED_AWAY : Stage.STARTING));
  }

  private static String controllerOf(JsonNode metadata) {
    return metadata
        .path("ownerReferences")
        .valueStream()
        .filter(owner -> owner.path("controller").asBoolean(false))
        .map(owner -> Json.text(owner, "uid"))
        .findFirst()
        .orElse("");
  }

  private static boolean isUnschedulable(JsonNode pod) {
    return pod.at("/status/conditions")
        .valueStream()
        .anyMatch(
            condition ->
                Json.text(condition, "type").equals("PodScheduled")
                    && Json.text(condition, "reason").equals("Unschedulable"));
  }
}

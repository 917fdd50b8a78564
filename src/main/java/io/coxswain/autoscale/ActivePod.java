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
 * A pod that has not ended, whoever owns it, reduced to what the autoscaler needs.
 *
 * @param ownerUid the UID of the pod's controller, or empty if it has none
 * @param replica null unless the pod has the labels of a training job's pod
 * @param node empty until the pod is scheduled
 */
public record ActivePod(
    String ownerUid,
    @Nullable Replica replica,
    PodRequests requests,
    Instant created,
    String node,
    Stage stage) {

  public enum Stage {
    STARTING,

    /** The scheduler has tried the pod and found no node for it. */
    UNSCHEDULABLE,
    RUNNING
  }

  /** Reads a Pod object. The result is empty if the pod has ended. */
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
                : node.isEmpty() && isUnschedulable(pod) ? Stage.UNSCHEDULABLE : Stage.STARTING));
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

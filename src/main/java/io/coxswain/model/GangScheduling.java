package io.coxswain.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a job asks of a gang scheduler. Empty means not set.
 *
 * @param annotations the job's, which its PodGroup gets too
 */
public record GangScheduling(
    String scheduler,
    @Nullable Integer minAvailable,
    String queue,
    Map<String, JsonNode> minResources,
    String priorityClass,
    @Nullable Integer timeoutSeconds,
    Map<String, String> annotations) {

  public ChildKind groupKind() {
    return ChildKind.groupOf(scheduler);
  }
}

package io.coxswain.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a job asks of a gang scheduler. A null or empty value means that the job did not set it.
 *
 * @param annotations the job's annotations, which are copied to its PodGroup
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

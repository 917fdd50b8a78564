package io.coxswain.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a job asks of a gang scheduler. A null or empty value means that the job did not set it.
 *
 * @param scheduler the scheduler of the pods whose templates name none
 * @param otherFields more fields for the PodGroup's spec
 * @param fillsInLimits whether each limit of a container stands in for its missing request. If not,
 *     limits count only in a container that has no requests
 * @param annotations the job's annotations, which are copied to its PodGroup
 */
public record GangScheduling(
    ChildKind groupKind,
    String scheduler,
    @Nullable Integer minAvailable,
    String queue,
    Map<String, JsonNode> minResources,
    String priorityClass,
    @Nullable Integer timeoutSeconds,
    Map<String, JsonNode> otherFields,
    boolean fillsInLimits,
    Map<String, String> annotations) {

  /** The annotation that names a Volcano queue. */
  public static final String QUEUE_ANNOTATION = "scheduling.volcano.sh/queue-name";

  /**
   * What a kind's own fields say, where {@code schedulingPolicy} says nothing.
   *
   * @param groupKind set if the job needs a PodGroup of this kind, whichever scheduler the operator
   *     is configured with
   */
  public record Defaults(
      @Nullable ChildKind groupKind,
      String queue,
      String priorityClass,
      @Nullable Integer timeoutSeconds,
      Map<String, JsonNode> otherFields,
      boolean fillsInLimits) {
    public static final Defaults NONE = new Defaults(null, "", "", null, Map.of(), false);
  }
}

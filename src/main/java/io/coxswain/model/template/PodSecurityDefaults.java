package io.coxswain.model.template;

import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives a container that the operator adds a security context, so that Pod Security admission does
 * not refuse the pod because of it.
 */
final class PodSecurityDefaults {
  private static final String CONTEXT = "securityContext";

  /** The user {@code nobody}, for an image whose own user is root. */
  private static final int NOBODY = 65_534;

  private PodSecurityDefaults() {}

  /**
   * Returns the added container, adjusted to pass the {@code restricted} level if the main
   * container or the pod sets {@code runAsNonRoot}, as that level requires. Fields that the added
   * container sets itself are kept.
   */
  static JsonNode matching(JsonNode added, JsonNode main, JsonNode podSpec) {
    JsonNode ofMain = main.path(CONTEXT);
    JsonNode ofPod = podSpec.path(CONTEXT);
    boolean nonRoot =
        ofMain.path("runAsNonRoot").asBoolean(ofPod.path("runAsNonRoot").asBoolean(false));
    if (!nonRoot || !(added.deepCopy() instanceof ObjectNode container)) {
      return added;
    }
    ObjectNode context =
        Json.object().put("runAsNonRoot", true).put("allowPrivilegeEscalation", false);
    context.putObject("capabilities").putArray("drop").add("ALL");
    context.put(
        "runAsUser", ofMain.path("runAsUser").asLong(ofPod.path("runAsUser").asLong(NOBODY)));
    if (ofMain.hasNonNull("seccompProfile")) {
      context.set("seccompProfile", ofMain.get("seccompProfile"));
    }
    added.path(CONTEXT).forEachEntry(context::set);
    return container.set(CONTEXT, context);
  }
}

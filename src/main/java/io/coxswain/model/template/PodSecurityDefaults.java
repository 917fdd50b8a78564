package io.coxswain.model.template;

import io.coxswain.text.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a container that the operator adds from getting its pod refused by Pod Security admission.
 */
final class PodSecurityDefaults {
  private static final String CONTEXT = "securityContext";

  /** The user {@code nobody}, for an image whose own user is root. */
  private static final int NOBODY = 65_534;

  private PodSecurityDefaults() {}

  /**
   * The added container, made fit for the {@code restricted} level if the user's part asks not to
   * run as root, which that level demands. What the added container sets itself is kept.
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

package io.coxswain.model.template;

import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a pod's manifest from a copy of its template. Whatever is added goes after the user's own
 * entries. Only the thread that created a builder uses it.
 */
public final class PodManifestBuilder {
  private final ObjectNode json;
  private final String mainContainer;

  PodManifestBuilder(ObjectNode json, String mainContainer) {
    this.json = json;
    this.mainContainer = mainContainer;
  }

  public ObjectNode metadata() {
    return json.withObjectProperty("metadata");
  }

  public ObjectNode spec() {
    return json.withObjectProperty("spec");
  }

  public List<ObjectNode> containers() {
    List<ObjectNode> containers = new ArrayList<>();
    for (JsonNode container : json.path("spec").path("containers")) {
      if (container instanceof ObjectNode object) {
        containers.add(object);
      }
    }
    return containers;
  }

  public PodManifestBuilder label(String name, String value) {
    metadata().withObjectProperty("labels").put(name, value);
    return this;
  }

  public PodManifestBuilder annotate(String name, String value) {
    metadata().withObjectProperty("annotations").put(name, value);
    return this;
  }

  /** Adds a variable to every regular container. */
  public PodManifestBuilder env(String name, Object value) {
    containers().forEach(container -> variable(container, name).put("value", value.toString()));
    return this;
  }

  /** Adds a variable to each regular container that does not set it already. */
  public PodManifestBuilder defaultEnv(String name, Object value) {
    for (ObjectNode container : containers()) {
      if (container
          .path("env")
          .valueStream()
          .noneMatch(own -> Json.text(own, "name").equals(name))) {
        variable(container, name).put("value", value.toString());
      }
    }
    return this;
  }

  /** Adds a variable to every regular container, with the value of one of the pod's fields. */
  public PodManifestBuilder envFromField(String name, String fieldPath) {
    for (ObjectNode container : containers()) {
      variable(container, name)
          .putObject("valueFrom")
          .putObject("fieldRef")
          .put("fieldPath", fieldPath);
    }
    return this;
  }

  public PodManifestBuilder envOfMain(String name, String value) {
    for (ObjectNode container : containers()) {
      if (Json.text(container, "name").equals(mainContainer)) {
        variable(container, name).put("value", value);
      }
    }
    return this;
  }

  /** Adds an init container, adjusted to pass the same Pod Security level as the main container. */
  public PodManifestBuilder initContainer(JsonNode container) {
    JsonNode main =
        containers().stream()
            .filter(each -> Json.text(each, "name").equals(mainContainer))
            .findFirst()
            .orElseGet(Json::object);
    spec()
        .withArrayProperty("initContainers")
        .add(PodSecurityDefaults.matching(container, main, spec()));
    return this;
  }

  private static ObjectNode variable(ObjectNode container, String name) {
    return container.withArrayProperty("env").addObject().put("name", name);
  }
}

package io.coxswain.model.template;

import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds a pod's manifest from a copy of its template. Whatever is added goes after the user's own
 * entries. Only the thread that created a builder uses it.
 */
public final class PodManifestBuilder {
  private final ObjectNode json;
  private final String mainContainer;
  private final int attempt;

  PodManifestBuilder(ObjectNode json, String mainContainer, int attempt) {
    this.attempt = attempt;
    this.json = json;
    this.mainContainer = mainContainer;
  }

  /** The attempt that the pod is built for. */
  public int attempt() {
    return attempt;
  }

  public ObjectNode metadata() {
    return json.withObjectProperty("metadata");
  }

  public ObjectNode spec() {
    return json.withObjectProperty("spec");
  }

  public List<ObjectNode> containers() {
    return containersIn("containers");
  }

  /** The init containers, and then the regular ones. */
  public List<ObjectNode> allContainers() {
    return Stream.concat(containersIn("initContainers").stream(), containers().stream()).toList();
  }

  private List<ObjectNode> containersIn(String field) {
    List<ObjectNode> containers = new ArrayList<>();
    for (JsonNode container : json.path("spec").path(field)) {
      if (container instanceof ObjectNode object) {
        containers.add(object);
      }
    }
    return containers;
  }

  /** The container that trains. For an invalid template it is an object outside the pod. */
  public ObjectNode main() {
    return containers().stream()
        .filter(each -> Json.text(each, "name").equals(mainContainer))
        .findFirst()
        .orElseGet(Json::object);
  }

  /** Gives the pod a name in DNS, under the headless Service of that subdomain. */
  public PodManifestBuilder hostname(String hostname, String subdomain) {
    spec().put("hostname", hostname).put("subdomain", subdomain);
    return this;
  }

  /** Adds a volume, and mounts it in the main container. */
  public PodManifestBuilder mount(String volume, String path, String type, JsonNode source) {
    spec().withArrayProperty("volumes").addObject().put("name", volume).set(type, source);
    main().withArrayProperty("volumeMounts").addObject().put("name", volume).put("mountPath", path);
    return this;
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
      if (!hasVariable(container, name)) {
        variable(container, name).put("value", value.toString());
      }
    }
    return this;
  }

  /** Adds a variable to every regular container, with the value of one of the pod's fields. */
  public PodManifestBuilder envFromField(String name, String fieldPath) {
    containers().forEach(container -> addFieldVariable(container, name, fieldPath));
    return this;
  }

  /** Adds a variable to one container, with the value of one of the pod's fields. */
  public static void addFieldVariable(ObjectNode container, String name, String fieldPath) {
    variable(container, name)
        .putObject("valueFrom")
        .putObject("fieldRef")
        .put("fieldPath", fieldPath);
  }

  public PodManifestBuilder envOfMain(String name, String value) {
    variable(main(), name).put("value", value);
    return this;
  }

  /** Adds an init container, adjusted to pass the same Pod Security level as the main container. */
  public PodManifestBuilder initContainer(JsonNode container) {

    spec()
        .withArrayProperty("initContainers")
        .add(PodSecurityDefaults.matching(container, main(), spec()));
    return this;
  }

  public static boolean hasVariable(JsonNode container, String name) {
    return container.path("env").valueStream().anyMatch(own -> Json.text(own, "name").equals(name));
  }

  private static ObjectNode variable(ObjectNode container, String name) {
    return container.withArrayProperty("env").addObject().put("name", name);
  }
}

package io.coxswain.simulation;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Simulates etcd for one namespace. A version of an object is never changed once it is written. */
final class SimulatedEtcd {
  static final String PODS = "pods";
  static final String SERVICES = "services";
  static final String GROUPS = "podgroups";
  static final String CONFIG_MAPS = "configmaps";
  static final String SECRETS = "secrets";
  static final String CLAIMS = "persistentvolumeclaims";
  static final String NODES = "nodes";
  private static final int GRACE_SECONDS = 30;

  enum Type {
    ADDED,
    MODIFIED,
    DELETED
  }

  record Change(String resource, Type type, ObjectNode object) {}

  private final VirtualClock time;
  private final Map<String, Map<String, ObjectNode>> objects = new HashMap<>();
  private final List<Consumer<Change>> watchers = new ArrayList<>();
  private long version;

  SimulatedEtcd(VirtualClock time) {
    this.time = time;
  }

  void watch(Consumer<Change> watcher) {
    watchers.add(watcher);
  }

  long version() {
    return version;
  }

  ObjectNode get(String resource, String name) {
    return of(resource).get(name);
  }

  List<ObjectNode> list(String resource) {
    return List.copyOf(of(resource).values());
  }

  ObjectNode create(String resource, ObjectNode object) {
    object
        .withObjectProperty("metadata")
        .put("namespace", "ml")
        .put("uid", "uid-" + (version + 1))
        .put("generation", 1)
        .put("creationTimestamp", time.timestamp(0));
    return write(resource, Type.ADDED, object);
  }

  /**
   * Writes a new version. The copy is shallow, so the change may edit the direct fields of the
   * object and of its metadata, and must replace anything deeper.
   */
  ObjectNode update(String resource, String name, Consumer<ObjectNode> change) {
    ObjectNode next = copy(get(resource, name));
    change.accept(next);
    return write(resource, Type.MODIFIED, next);
  }

  /** A pod that a kubelet may be running only gets a deadline, unless the delete is forced. */
  void delete(String resource, String name, boolean forced) {
    ObjectNode object = get(resource, name);
    boolean isPod = resource.equals(PODS);
    if (isPod && !forced && !nodeOf(object).isEmpty() && !hasFinalPhase(object)) {
      if (!isDeleting(object)) {
        markDeleted(name, GRACE_SECONDS);
      }
      return;
    }
    write(resource, Type.DELETED, copy(isPod ? markDeleted(name, 0) : object));
  }

  static String nodeOf(JsonNode pod) {
    return Json.text(pod.path("spec"), "nodeName");
  }

  static String ownerOf(JsonNode child) {
    return Json.text(child.path("metadata").path("ownerReferences").path(0), "uid");
  }

  static boolean isDeleting(JsonNode object) {
    return object.path("metadata").has("deletionTimestamp");
  }

  static boolean hasFinalPhase(JsonNode pod) {
    String phase = Json.text(pod.path("status"), "phase");
    return phase.equals("Succeeded") || phase.equals("Failed");
  }

  private ObjectNode markDeleted(String pod, int grace) {
    return update(
        PODS,
        pod,
        next ->
            next.withObjectProperty("metadata")
                .put("deletionTimestamp", time.timestamp(grace))
                .put("deletionGracePeriodSeconds", grace));
  }

  private ObjectNode write(String resource, Type type, ObjectNode object) {
    object.withObjectProperty("metadata").put("resourceVersion", Long.toString(++version));
    of(resource)
        .compute(ApiPaths.nameOf(object), (name, old) -> type == Type.DELETED ? null : object);
    Change change = new Change(resource, type, object);
    watchers.forEach(watcher -> watcher.accept(change));
    return object;
  }

  private Map<String, ObjectNode> of(String resource) {
    return objects.computeIfAbsent(resource, unused -> new TreeMap<>());
  }

  private static ObjectNode copy(ObjectNode object) {
    return Json.object()
        .setAll(object)
        .set("metadata", Json.object().setAll(object.withObjectProperty("metadata")));
  }
}

package io.coxswain.sharding;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Simulates the part of an API server that Leases need. */
final class SimulatedLeaseApi {
  /** Reports that a Lease was stored or deleted. */
  record Change(JsonNode lease, boolean deleted) {}

  private final Map<String, ObjectNode> byName = new TreeMap<>();
  private final List<Consumer<Change>> watchers = new ArrayList<>();
  private long version = 1;
  private int writes;

  int writes() {
    return writes;
  }

  Set<String> names() {
    return byName.keySet();
  }

  /** Passes the existing Leases to the watcher, and then every change. */
  void watch(Consumer<Change> watcher) {
    byName.values().stream()
        .sorted(Comparator.comparingLong(ApiPaths::versionOf))
        .forEach(lease -> watcher.accept(new Change(lease, false)));
    watchers.add(watcher);
  }

  /** Stores or renews a Lease as something other than a replica would. */
  void putForeignLease(String name, String controllers, String shards, int seconds) {
    ObjectNode lease = Json.object();
    ObjectNode metadata = lease.putObject("metadata").put("name", name).put("uid", name);
    metadata
        .putObject("annotations")
        .put(ReplicaLease.CONTROLLERS_ANNOTATION, controllers)
        .put(ReplicaLease.SHARDS_ANNOTATION, shards);
    lease.putObject("spec").put("leaseDurationSeconds", seconds);
    commit(lease, false);
  }

  ApiResponse handle(ApiRequest request) {
    if (request.body() == null) {
      ObjectNode list = Json.object();
      list.putObject("metadata").put("resourceVersion", Long.toString(version));
      list.putArray("items").addAll(byName.values());
      return ApiResponse.of(200, Json.write(list));
    }
    ObjectNode body = (ObjectNode) request.body().get().deepCopy();
    ObjectNode stored = byName.get(ApiPaths.nameOf(body));
    return switch (request.method().name()) {
      case "POST" -> {
        body.withObject("/metadata").put("uid", "uid-" + version);
        yield stored == null ? commit(body, false) : ApiResponse.of(409, "exists");
      }
      case "PUT" ->
          stored != null && meets(stored, body.path("metadata"))
              ? commit(body, false)
              : ApiResponse.of(409, "changed");
      default -> delete(request.path().replaceAll(".*/", ""), body.path("preconditions"));
    };
  }

  private ApiResponse delete(String name, JsonNode preconditions) {
    ObjectNode stored = byName.get(name);
    if (stored == null) {
      return ApiResponse.of(404, "gone");
    }
    return meets(stored, preconditions)
        ? commit(stored.deepCopy(), true)
        : ApiResponse.of(409, "changed");
  }

  private static boolean meets(JsonNode lease, JsonNode conditions) {
    return Stream.of("uid", "resourceVersion")
        .filter(conditions::has)
        .allMatch(field -> conditions.get(field).equals(lease.path("metadata").get(field)));
  }

  private ApiResponse commit(ObjectNode lease, boolean deleted) {
    writes++;
    lease.withObject("/metadata").put("resourceVersion", Long.toString(++version));
    byName.compute(ApiPaths.nameOf(lease), (name, old) -> deleted ? null : lease);
    watchers.forEach(watcher -> watcher.accept(new Change(lease, deleted)));
    return ApiResponse.of(200, Json.write(lease));
  }
}

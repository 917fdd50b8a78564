package io.coxswain.cache;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.FieldFilter;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.text.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Which nodes exist, and since when some have been down. */
public final class NodeCache implements ResourceHandler {
  public static final FieldFilter FIELDS =
      FieldFilter.of(
          "spec.taints.key",
          "status.conditions.type",
          "status.conditions.status",
          "status.conditions.lastTransitionTime");

  /** Kubernetes removes a deleted node's pods within minutes. */
  private static final Duration DELETED_KEPT = Duration.ofHours(1);

  private final Clock clock;
  private final Consumer<String> changed;
  private final Map<String, String> namesByUid = new HashMap<>();
  private final Map<String, Instant> down = new HashMap<>();
  private final Set<String> outOfService = new HashSet<>();
  private boolean watched;
  private @Nullable NodeHealth view;

  /** The consumer hears the name of each node that comes, goes, fails or recovers. */
  public NodeCache(Clock clock, Consumer<String> changed) {
    this.clock = clock;
    this.changed = changed;
  }

  public NodeHealth view() {
    if (view == null) {
      view =
          watched
              ? new NodeHealth(
                  true, Set.copyOf(namesByUid.values()), Map.copyOf(down), Set.copyOf(outOfService))
              : NodeHealth.UNKNOWN;
    }
    return view;
  }

  @Override
  public void put(JsonNode node, boolean witnessed) {
    String name = ApiPaths.nameOf(node);
    Instant before = down.get(name);
    Instant since = downSince(node, before);
    boolean isNew = namesByUid.put(ApiPaths.uidOf(node), name) == null;
    boolean taintChanged =
        isOutOfService(node) ? outOfService.add(name) : outOfService.remove(name);
    if (isNew || taintChanged || !Objects.equals(before, since)) {
      down.compute(name, (unused, old) -> since);
      noteChange(name);
    }
  }

  @Override
  public void remove(String uid) {
    String name = namesByUid.remove(uid);
    if (name == null || namesByUid.containsValue(name)) {
      return;
    }
    Instant now = clock.instant();
    Set<String> existing = Set.copyOf(namesByUid.values());
    down.entrySet()
        .removeIf(
            node ->
                !existing.contains(node.getKey())
                    && !node.getKey().equals(name)
                    && node.getValue().plus(DELETED_KEPT).isBefore(now));
    down.putIfAbsent(name, now);
    outOfService.remove(name);
    noteChange(name);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    watched = true;
    view = null;
    namesByUid.keySet().stream().filter(uid -> !uids.contains(uid)).toList().forEach(this::remove);
  }

  /** Going from not Ready to Unknown is a transition too, which must not restart the count. */
  private @Nullable Instant downSince(JsonNode node, @Nullable Instant known) {
    for (JsonNode condition : node.path("status").path("conditions")) {
      if (Json.text(condition, "type").equals("Ready")
          && !Json.text(condition, "status").equals("True")) {
        return known != null
            ? known
            : requireNonNullElse(Json.time(condition, "lastTransitionTime"), clock.instant());
      }
    }
    return null;
  }

  private static boolean isOutOfService(JsonNode node) {
    return node.at("/spec/taints")
        .valueStream()
        .anyMatch(taint -> Json.text(taint, "key").equals(NodeHealth.OUT_OF_SERVICE));
  }

  private void noteChange(String name) {
    view = null;
    changed.accept(name);
  }
}

package io.coxswain.cache;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.ThreadOwner;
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

/**
 * Tracks which nodes exist, which are down and since when, and which are out of service. The
 * operator's event loop owns it.
 */
public final class NodeHealthCache implements ResourceHandler {
  public static final FieldFilter FIELDS =
      FieldFilter.of(
          "spec.taints.key",
          "status.conditions.type",
          "status.conditions.status",
          "status.conditions.lastTransitionTime");

  /** How long a deleted node still counts as down. Kubernetes removes its pods within minutes. */
  private static final Duration DELETED_NODE_RETENTION = Duration.ofHours(1);

  private final ThreadOwner owner = new ThreadOwner();
  private final Clock clock;
  private final Consumer<String> onChange;
  private final Map<String, String> namesByUid = new HashMap<>();
  private final Map<String, Instant> down = new HashMap<>();
  private final Set<String> outOfService = new HashSet<>();
  private boolean listed;
  private @Nullable NodeHealth view;

  /**
   * Creates an empty cache.
   *
   * @param onChange gets the name of each node that is added or deleted, fails or recovers
   */
  public NodeHealthCache(Clock clock, Consumer<String> onChange) {
    this.clock = clock;
    this.onChange = onChange;
  }

  /** Returns an immutable snapshot, which is {@link NodeHealth#UNKNOWN} before the first list. */
  public NodeHealth view() {
    assert owner.isCurrent();
    if (view == null) {
      view =
          listed
              ? new NodeHealth(
                  true, Set.copyOf(namesByUid.values()), Map.copyOf(down), Set.copyOf(outOfService))
              : NodeHealth.UNKNOWN;
    }
    return view;
  }

  @Override
  public void put(JsonNode node, boolean fromWatch) {
    assert owner.isCurrent();
    String name = ApiPaths.nameOf(node);
    Instant before = down.get(name);
    Instant since = downSince(node, before);
    boolean isNew = namesByUid.put(ApiPaths.uidOf(node), name) == null;
    boolean taintChanged =
        isOutOfService(node) ? outOfService.add(name) : outOfService.remove(name);
    if (isNew || taintChanged || !Objects.equals(before, since)) {
      down.compute(name, (unused, old) -> since);
      changed(name);
    }
  }

  @Override
  public void remove(String uid) {
    assert owner.isCurrent();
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
                    && node.getValue().plus(DELETED_NODE_RETENTION).isBefore(now));
    down.putIfAbsent(name, now);
    outOfService.remove(name);
    changed(name);
  }

  @Override
  public void retain(Set<String> uids, long version) {
    listed = true;
    view = null;
    namesByUid.keySet().stream().filter(uid -> !uids.contains(uid)).toList().forEach(this::remove);
  }

  /**
   * Returns since when a node has been down, or null if it is up. A time that is already known is
   * kept, because the step from NotReady to Unknown is a transition too and must not restart the
   * timeout.
   */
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

  private void changed(String name) {
    view = null;
    onChange.accept(name);
  }
}

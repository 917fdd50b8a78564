package io.coxswain.autoscale;

import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Remembers which nodes were recently down. Such a node is likely to go down again, so jobs do not
 * grow into its capacity until it has stayed up for five minutes.
 *
 * <p>It is not thread-safe. The autoscaler verticle's event loop owns it.
 */
public final class RecoveringNodes {
  private static final Duration RECOVERY_PERIOD = Duration.ofMinutes(5);

  /** A node that became Ready this soon after its creation was starting up, and was not down. */
  private static final Duration MAX_STARTUP_TIME = Duration.ofMinutes(15);

  /** A deleted node that returns under the same name after longer than this counts as new. */
  private static final Duration FORGET_AFTER = Duration.ofHours(1);

  private record NodeState(String name, boolean up) {}

  private final Map<String, NodeState> byUid = new HashMap<>();

  // These two are keyed by name, because a node that registers again gets a new UID.
  private final Map<String, Instant> downAt = new HashMap<>();
  private final Map<String, Instant> backAt = new HashMap<>();

  public void observe(JsonNode node, Instant now) {
    JsonNode metadata = node.path("metadata");
    String name = Json.text(metadata, "name");
    JsonNode ready =
        node.at("/status/conditions")
            .valueStream()
            .filter(condition -> Json.text(condition, "type").equals("Ready"))
            .findFirst()
            .orElseGet(Json::object);
    boolean evicts =
        node.at("/spec/taints")
            .valueStream()
            .anyMatch(taint -> Json.text(taint, "effect").equals("NoExecute"));
    boolean up = Json.text(ready, "status").equals("True") && !evicts;
    NodeState before = byUid.put(Json.text(metadata, "uid"), new NodeState(name, up));
    if (!up) {
      if (before != null && before.up()) {
        downAt.put(name, now);
      }
    } else if (downAt.remove(name) != null) {
      backAt.put(name, now);
    } else {
      inferEarlierOutage(name, metadata, ready, now);
    }
  }

  public void remove(String uid, Instant now) {
    NodeState state = byUid.remove(uid);
    if (state != null) {
      downAt.put(state.name(), now);
    }
  }

  /** Treats every node that is missing from a fresh list as deleted. */
  public void retain(Set<String> uids, Instant now) {
    Set.copyOf(byUid.keySet()).stream()
        .filter(uid -> !uids.contains(uid))
        .forEach(uid -> remove(uid, now));
  }

  /** The names of the nodes that came back less than five minutes ago. */
  public Set<String> recovering(Instant now) {
    downAt.values().removeIf(time -> time.plus(FORGET_AFTER).isBefore(now));
    backAt.values().removeIf(time -> !time.plus(RECOVERY_PERIOD).isAfter(now));
    return Set.copyOf(backAt.keySet());
  }

  /**
   * Infers an outage that happened before this process began to watch, from the time at which the
   * node's Ready condition last changed.
   */
  private void inferEarlierOutage(String name, JsonNode metadata, JsonNode ready, Instant now) {
    Instant created = Json.time(metadata, "creationTimestamp");
    Instant readySince = Json.time(ready, "lastTransitionTime");
    if (created != null
        && readySince != null
        && readySince.isAfter(created.plus(MAX_STARTUP_TIME))
        // The absolute value ignores a time far in the future, which a wrong clock can write.
        && Duration.between(readySince, now).abs().compareTo(RECOVERY_PERIOD) < 0) {
      backAt.merge(name, readySince, (one, other) -> one.isAfter(other) ? one : other);
    }
  }
}

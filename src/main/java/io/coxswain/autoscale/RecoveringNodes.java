package io.coxswain.autoscale;

import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Remembers which nodes have just been down. Such a node is likely to go down again, so jobs do not
 * grow into its room until it has stayed up for a while.
 */
public final class RecoveringNodes {
  private static final Duration PROBATION = Duration.ofMinutes(5);

  /** A node that became Ready this soon after it was created is new, and has not been down. */
  private static final Duration FIRST_START = Duration.ofMinutes(15);

  /** A deleted node that returns under its name later than this counts as new. */
  private static final Duration DELETED_KEPT = Duration.ofHours(1);

  private record Seen(String name, boolean up) {}

  private final Map<String, Seen> byUid = new HashMap<>();

  // These two are by name, since a node that registers again has a new UID.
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
    Seen before = byUid.put(Json.text(metadata, "uid"), new Seen(name, up));
    if (!up) {
      if (before != null && before.up()) {
        downAt.put(name, now);
      }
    } else if (downAt.remove(name) != null) {
      backAt.put(name, now);
    } else {
      noteUnseenOutage(name, metadata, ready, now);
    }
  }

  public void remove(String uid, Instant now) {
    Seen seen = byUid.remove(uid);
    if (seen != null) {
      downAt.put(seen.name(), now);
    }
  }

  /** Removes the nodes that a new list lacks. */
  public void retain(Set<String> uids, Instant now) {
    Set.copyOf(byUid.keySet()).stream()
        .filter(uid -> !uids.contains(uid))
        .forEach(uid -> remove(uid, now));
  }

  /** The names of the nodes that came back less than five minutes ago. */
  public Set<String> recovering(Instant now) {
    downAt.values().removeIf(time -> time.plus(DELETED_KEPT).isBefore(now));
    backAt.values().removeIf(time -> !time.plus(PROBATION).isAfter(now));
    return Set.copyOf(backAt.keySet());
  }

  /** The node's own record covers an outage from before this process watched nodes. */
  private void noteUnseenOutage(String name, JsonNode metadata, JsonNode ready, Instant now) {
    Instant created = Json.time(metadata, "creationTimestamp");
    Instant readySince = Json.time(ready, "lastTransitionTime");
    if (created != null
        && readySince != null
        && readySince.isAfter(created.plus(FIRST_START))
        // A node whose clock is far ahead must not be held back for as long.
        && Duration.between(readySince, now).abs().compareTo(PROBATION) < 0) {
      backAt.merge(name, readySince, (one, other) -> one.isAfter(other) ? one : other);
    }
  }
}

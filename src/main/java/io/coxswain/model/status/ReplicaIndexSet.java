package io.coxswain.model.status;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.text.IntRanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of replicas, stored like {@code {"worker": "0-499"}} so that a wide job stays small. */
public record ReplicaIndexSet(@JsonValue Map<String, IntRanges> byRole) {
  public static final ReplicaIndexSet EMPTY = new ReplicaIndexSet(Map.of());

  /**
   * After edits, a set can name more replicas than the job has. The limit keeps a few bytes of
   * status from allocating millions.
   */
  private static final int MAX_SPAN = 5 * Workload.MAX_REPLICAS;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static ReplicaIndexSet parse(Map<String, String> stored) {
    Map<String, IntRanges> byRole = new HashMap<>();
    int span = 0;
    for (Map.Entry<String, String> role : stored.entrySet()) {
      IntRanges indexes = IntRanges.parse(role.getValue(), 0, Workload.MAX_REPLICAS - 1);
      span += indexes.end();
      if (span > MAX_SPAN) {
        throw new IllegalArgumentException("it names more replicas than a job can have had");
      }
      byRole.put(role.getKey(), indexes);
    }
    byRole.values().removeIf(IntRanges::isEmpty);
    return new ReplicaIndexSet(Map.copyOf(byRole));
  }

  public IntRanges of(String role) {
    return byRole.getOrDefault(role, IntRanges.NONE);
  }

  public boolean contains(Replica replica) {
    return of(replica.role()).contains(replica.index());
  }

  public boolean isEmpty() {
    return byRole.isEmpty();
  }

  /** How many of a role's present replicas are members. */
  public int count(Role role) {
    return (int) of(role.key()).stream().filter(index -> index < role.replicas()).count();
  }

  public boolean covers(Workload workload) {
    return workload.roles().stream().allMatch(this::covers);
  }

  public boolean covers(Role role) {
    return count(role) == role.replicas();
  }

  /** The members that belong to these roles. */
  public ReplicaIndexSet within(List<Role> roles) {
    Map<String, IntRanges> kept = new HashMap<>(byRole);
    kept.keySet().retainAll(roles.stream().map(Role::key).toList());
    return new ReplicaIndexSet(Map.copyOf(kept));
  }

  public List<Replica> members() {
    List<Replica> members = new ArrayList<>();
    byRole.forEach(
        (role, indexes) ->
            indexes.stream().forEach(index -> members.add(new Replica(role, index))));
    return members;
  }

  public ReplicaIndexSet with(Replica replica) {
    return contains(replica) ? this : changed(replica, true);
  }

  public ReplicaIndexSet without(Replica replica) {
    return contains(replica) ? changed(replica, false) : this;
  }

  private ReplicaIndexSet changed(Replica replica, boolean member) {
    Map<String, IntRanges> changed = new HashMap<>(byRole);
    changed.put(replica.role(), of(replica.role()).with(replica.index(), member));
    changed.values().removeIf(IntRanges::isEmpty);
    return new ReplicaIndexSet(Map.copyOf(changed));
  }
}

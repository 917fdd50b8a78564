package io.coxswain.model;

import io.coxswain.model.status.ReplicaIndexSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A kind's own rules for when its roles start. Under the defaults, every attempt starts all roles
 * at once.
 */
public interface StartRules {
  StartRules NONE = new StartRules() {};

  /**
   * What must happen before a role gets its pods, as a clause such as "Worker is Ready". It is
   * empty once nothing must.
   *
   * @param succeeded the replicas that have succeeded
   */
  default Optional<String> awaitedBy(
      Role role, ReplicaIndexSet succeeded, Predicate<Role> isReady) {
    return Optional.empty();
  }

  /** Whether any role waits for another. */
  default boolean ordersRoles() {
    return false;
  }

  /** The roles that a new attempt does not run again, given who succeeded in the last one. */
  default List<Role> finishedRoles(ReplicaIndexSet succeeded) {
    return List.of();
  }

  /** From when a replica's {@code start-timeout} is counted, or empty if it is not counted yet. */
  default Optional<Instant> timedSince(
      Role role, Optional<Instant> attemptStart, Optional<Instant> podStart) {
    return attemptStart;
  }

  /** Whether another role waits for this one to complete. */
  default boolean mustCompleteFirst(String role) {
    return false;
  }
}

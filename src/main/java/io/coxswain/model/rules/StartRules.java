package io.coxswain.model.rules;

import io.coxswain.model.Role;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.settings.Settings;
import io.coxswain.model.status.ReplicaIndexSet;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A kind's own rules for when its roles start. Under the defaults, every attempt starts its roles
 * as {@code start-order} says.
 */
public interface StartRules {
  StartRules NONE = new StartRules() {};

  /** The keys of the roles that each wait until the one before is Ready. */
  default List<String> order(Settings settings) {
    return settings.get(Setting.START_ORDER);
  }

  /**
   * What else must happen before a role gets its pods, as a clause such as "Worker is Ready". It is
   * empty once nothing must.
   *
   * @param succeeded the replicas that have succeeded
   */
  default Optional<String> awaitedBy(
      Role role, ReplicaIndexSet succeeded, Predicate<Role> isReady) {
    return Optional.empty();
  }

  /**
   * Why a role's new pods must wait for old ones of other names to go, as sentences for the status.
   *
   * @param children the objects with the job's labels, whoever owns them
   * @param isRetired whether a pod is the job's own, and is to be replaced
   */
  default Stream<String> waitsForOldPods(
      Role role, List<ChildResource> children, Predicate<ObservedPod> isRetired) {
    return Stream.empty();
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

package io.coxswain.model.rules;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A kind's own rule for when a job has succeeded. Under the defaults, every replica of every
 * success role must succeed.
 */
public interface SuccessRule {
  SuccessRule ALL = new SuccessRule() {};

  /** The verdict for a pod that exits with 0. A server that must keep running has failed. */
  default Verdict verdictOfCleanExit(Role role, boolean inGang) {
    return Verdict.SUCCEEDED;
  }

  /** How many of the job's success roles must succeed. */
  default int rolesNeeded(int successRoles) {
    return successRoles;
  }

  /** Whether the success of this replica of a success role counts. */
  default boolean decides(Replica replica) {
    return true;
  }

  /** How many of a role's deciding replicas must succeed. */
  default int replicasNeeded(Role role) {
    return role.replicas();
  }

  /**
   * Whether a role has succeeded.
   *
   * @param succeeded how many of its deciding replicas have
   * @param running the job's replicas whose pods go on
   */
  default boolean isMet(Role role, int succeeded, Supplier<Stream<Replica>> running) {
    return succeeded >= replicasNeeded(role);
  }

  /**
   * When a role's training ended, after which no failure is retried. It is empty until then.
   *
   * @param successes when its deciding replicas succeeded
   */
  default Optional<Instant> endOfTraining(Role role, Stream<Instant> successes) {
    return successes.sorted().skip(Math.max(0, replicasNeeded(role) - 1)).findFirst();
  }

  /** How long a role's pods may go on after the job's success, given its {@code finish-timeout}. */
  default Duration timeToFinish(String role, Duration finishTimeout) {
    return finishTimeout;
  }
}

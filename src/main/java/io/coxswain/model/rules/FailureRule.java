package io.coxswain.model.rules;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kind's own rule for the failures of one role. Under the defaults, its restart policy decides.
 */
public interface FailureRule {
  FailureRule DEFAULT = new FailureRule() {};

  /**
   * The verdict for a pod that has failed.
   *
   * @param exitCode null if the pod has none
   * @param byPolicy the verdict of the role's restart policy
   */
  default Verdict verdictOf(@Nullable Integer exitCode, Verdict byPolicy) {
    return byPolicy;
  }

  /** Passes on a restart of a container, or an eviction, if it counts towards the job's limits. */
  default <T> Optional<T> counted(T failure) {
    return Optional.of(failure);
  }

  /** Whether the job depends on the role's replicas ending well. */
  default boolean isRequired() {
    return true;
  }
}

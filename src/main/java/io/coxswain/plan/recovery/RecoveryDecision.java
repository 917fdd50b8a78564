package io.coxswain.plan.recovery;

import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.JobOutcome;
import java.time.Instant;
import java.util.Optional;

/** What a job's setbacks lead to: a restart, or the end. */
public sealed interface RecoveryDecision permits ReplicaRecovery, GangRecovery {

  static RecoveryDecision of(PlanContext context, Classification review) {
    return context.job().isGang()
        ? new GangRecovery(context, review)
        : new ReplicaRecovery(context, review);
  }

  Classification review();

  /** The earliest failure that the job cannot recover from. */
  Optional<JobOutcome> fatal();

  /** The time of a failure that may yet prove fatal. A later success does not outrank it. */
  default Optional<Instant> doubt() {
    return Optional.empty();
  }

  /** Whether all replicas start afresh, which voids the successes of this attempt. */
  default boolean restartsAll() {
    return false;
  }

  /** Records the restarts, for a job that goes on. */
  void restart();
}

package io.coxswain.plan.recovery;

import io.coxswain.model.rules.Verdict;
import io.coxswain.plan.failure.KubeletDisruption;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.reason.PodLocation;
import io.coxswain.plan.reason.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Why one replacement or gang restart is made.
 *
 * @param charged it costs a retry
 * @param limited set if it uses one of a limited number of free disruptions
 * @param error the failure in short, or empty if the cause is no failure
 */
public record RestartCause(
    PodLocation pod,
    Reason reason,
    boolean charged,
    @Nullable KubeletDisruption limited,
    String error) {
  static RestartCause of(ReplicaResult result) {
    return new RestartCause(
        result.pod(),
        result.reason(),
        result.is(Verdict.RETRYABLE),
        result.limited(),
        result.errorSummary());
  }
}

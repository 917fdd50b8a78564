package io.coxswain.plan.recovery;

import io.coxswain.model.status.AttemptStatus.HeldFailure;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.ReplicaResult;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.lifecycle.ReplicaEndRecorder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the failures and disruptions of one pass lead to. It takes effect only if nothing else ends
 * the job first, which {@link OutcomePolicy} decides.
 */
public sealed interface RecoveryDecision {

  /** The context with this decision recorded in its recovery status. */
  PlanContext applyTo(PlanContext context);

  /** The restarts that the decision makes, earliest cause first. */
  List<RestartCause> restarts();

  /** Changes nothing, as for a job whose spec is invalid. */
  record None() implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return context;
    }

    @Override
    public List<RestartCause> restarts() {
      return List.of();
    }
  }

  /** Replaces each of some pods, or none, and leaves the others running. */
  record ReplaceEach(Replacements replacements) implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return RestartRecorder.retireDeletedFailures(
          setHeld(RestartRecorder.replace(context, replacements), null));
    }

    @Override
    public List<RestartCause> restarts() {
      return replacements.causes();
    }
  }

  /** Replaces every live pod of a stalled job that is no gang. Earlier successes still count. */
  record ReplaceAll(ReplicaResult stall, List<ReplicaResult> tolerated)
      implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return RestartRecorder.retireDeletedFailures(
          RestartRecorder.replaceLivePods(ReplicaEndRecorder.record(context, tolerated), stall));
    }

    @Override
    public List<RestartCause> restarts() {
      return List.of(RestartCause.of(stall));
    }
  }

  /**
   * Begins the next attempt. All replicas start afresh, including those that had succeeded.
   *
   * @param quickFailures the gang's count of futile failures in a row, with this one
   */
  record RestartAll(RestartCause cause, int quickFailures) implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return RestartRecorder.beginNextAttempt(context, cause, quickFailures);
    }

    @Override
    public List<RestartCause> restarts() {
      return List.of(cause);
    }
  }

  /**
   * Waits to see whether a disruption explains a failure that would end the job.
   *
   * @param failedMembers their pods are kept, so that a late report of a disruption is seen
   * @param replacements those of the replicas that restart alone, which do not wait
   */
  record Hold(HeldFailure failure, List<ReplicaResult> failedMembers, Replacements replacements)
      implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return setHeld(
          ReplicaEndRecorder.record(RestartRecorder.replace(context, replacements), failedMembers),
          failure);
    }

    @Override
    public List<RestartCause> restarts() {
      return replacements.causes();
    }
  }

  /** Gives up, because a failure cannot be recovered from. */
  record Fail(JobOutcome outcome) implements RecoveryDecision {
    @Override
    public PlanContext applyTo(PlanContext context) {
      return context;
    }

    @Override
    public List<RestartCause> restarts() {
      return List.of();
    }
  }

  private static PlanContext setHeld(PlanContext context, @Nullable HeldFailure failure) {
    return Objects.equals(context.attempt().held(), failure)
        ? context
        : context.update(status -> status.attempt().setHeld(failure));
  }
}

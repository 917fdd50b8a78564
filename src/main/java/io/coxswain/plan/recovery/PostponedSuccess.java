package io.coxswain.plan.recovery;

import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.FinishTimeoutPolicy;
import java.util.Optional;

/**
 * Keeps an invalid job from succeeding after it has lost a pod. Only a restart cancels the
 * successes of peers that merely saved a checkpoint, and an invalid job is not restarted until it
 * is fixed.
 */
public final class PostponedSuccess {
  private PostponedSuccess() {}

  /**
   * The context in which the job waits for the fix, or empty if it need not wait. A gang's lost
   * member is recorded in it as launched.
   *
   * @param context has this pass's successes recorded, but not yet the end of training
   */
  public static Optional<PlanContext> of(PlanContext context, Classification classification) {
    if (context.job().isValid()) {
      return Optional.empty();
    }
    PlanContext ended = FinishTimeoutPolicy.recordEndOfTraining(context);
    if (context.job().isGang()) {
      // Later passes notice that a member is missing only if the status says that it had a pod.
      return UnrecordedLossDetector.detect(ended)
          .value()
          .or(() -> GangMembers.lossBeforeSuccess(ended, classification))
          .map(loss -> context.update(status -> status.attempt().recordLaunch(loss.replica())));
    }
    boolean inDoubt =
        classification.postponed()
            || ReplicaRecovery.exitAfterDisruption(ended, classification).isPresent();
    return inDoubt ? Optional.of(context) : Optional.empty();
  }
}

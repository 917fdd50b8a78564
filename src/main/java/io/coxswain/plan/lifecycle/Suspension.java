package io.coxswain.plan.lifecycle;

import io.coxswain.model.status.JobState;
import io.coxswain.plan.Plan;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.context.RecoveryStatusBuilder;
import io.coxswain.plan.recovery.BackoffLimitPolicy;
import io.coxswain.plan.recovery.RetryRefund;
import io.coxswain.plan.resources.PodDeletion;

/** Ends a job's attempt and deletes all that it owns, until it is resumed. */
public final class Suspension {
  private Suspension() {}

  public static Plan suspend(PlanContext context) {
    RecoveryStatusBuilder journal = context.journal();
    RetryRefund.grant(context);
    boolean justSuspended = context.job().status().state() != JobState.SUSPENDED;
    if (!journal.launched().isEmpty() || (justSuspended && journal.attemptStart().isPresent())) {
      context
          .children()
          .livePods()
          .forEach(pod -> BackoffLimitPolicy.bankContainerRestarts(context, pod.replica()));
      journal.nextAttempt(context.job().workload().dependencies(), null, false, 0);
    }
    PodDeletion.deleteRetired(context);
    context.children().accessories().forEach(dependent -> PodDeletion.delete(context, dependent));
    String stopping =
        context.children().retiredPods().isEmpty() ? "" : ", and its pods are stopping";
    return context.conclude(
        JobState.SUSPENDED,
        "The job is suspended"
            + stopping
            + context.worstObstacle().map(why -> ". " + why).orElse(""));
  }
}

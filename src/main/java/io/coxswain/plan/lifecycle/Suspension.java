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

  public static Plan suspend(PlanContext pass) {
    RecoveryStatusBuilder journal = pass.journal();
    RetryRefund.grant(pass);
    boolean justSuspended = pass.job().status().state() != JobState.SUSPENDED;
    if (!journal.launched().isEmpty() || (justSuspended && journal.attemptStart().isPresent())) {
      pass.children()
          .livePods()
          .forEach(pod -> BackoffLimitPolicy.bankContainerRestarts(pass, pod.replica()));
      journal.nextAttempt(pass.job().workload().rules(), null, false, 0);
    }
    PodDeletion.deleteRetired(pass);
    pass.children().accessories().forEach(accessory -> PodDeletion.delete(pass, accessory));
    String stopping = pass.children().retiredPods().isEmpty() ? "" : ", and its pods are stopping";
    return pass.conclude(
        JobState.SUSPENDED,
        "The job is suspended" + stopping + pass.worstObstacle().map(why -> ". " + why).orElse(""));
  }
}

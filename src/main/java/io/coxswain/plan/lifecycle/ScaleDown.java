package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.recovery.BackoffLimitPolicy;

/** Lets go of the replicas that an edit, or the autoscaler, has taken out of a job. */
public final class ScaleDown {
  private ScaleDown() {}

  public static void retireSurplus(PlanContext context) {
    for (Replica replica : context.journal().launched().members()) {
      if (!context.job().workload().includes(replica)) {
        BackoffLimitPolicy.bankContainerRestarts(context, replica);
        context.journal().retire(replica);
      }
    }
  }
}

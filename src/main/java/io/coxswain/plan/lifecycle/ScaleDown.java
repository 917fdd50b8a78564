package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.recovery.BackoffLimitPolicy;

/** Lets go of the replicas that an edit, or the autoscaler, has taken out of a job. */
public final class ScaleDown {
  private ScaleDown() {}

  public static void retireSurplus(PlanContext pass) {
    for (Replica replica : pass.journal().launched().members()) {
      if (!pass.job().workload().includes(replica)) {
        BackoffLimitPolicy.bankContainerRestarts(pass, replica);
        pass.journal().retire(replica);
      }
    }
  }
}

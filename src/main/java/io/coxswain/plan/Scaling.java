package io.coxswain.plan;

import io.coxswain.job.Replica;

/** Lets go of the replicas that an edit, or the autoscaler, has taken out of a job. */
final class Scaling {
  private Scaling() {}

  static void retireSurplus(Pass pass) {
    for (Replica replica : pass.journal().launched().members()) {
      if (!pass.job().workload().includes(replica)) {
        RetryBudget.bankContainerRestarts(pass, replica);
        pass.journal().retire(replica);
      }
    }
  }
}

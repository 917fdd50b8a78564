package io.coxswain.plan;

import io.coxswain.job.State;

/** Ends a job's attempt and deletes all that it owns, until it is resumed. */
final class Suspension {
  private Suspension() {}

  static Plan suspend(Pass pass) {
    Journal journal = pass.journal();
    Refunds.grant(pass);
    boolean justSuspended = pass.job().status().state() != State.SUSPENDED;
    if (!journal.launched().isEmpty() || (justSuspended && journal.attemptStart().isPresent())) {
      pass.children()
          .livePods()
          .forEach(pod -> RetryBudget.bankContainerRestarts(pass, pod.replica()));
      journal.nextAttempt(pass.job().workload().rules(), null, false, 0);
    }
    Removal.deleteRetired(pass);
    pass.children().accessories().forEach(accessory -> Removal.delete(pass, accessory));
    String stopping = pass.children().retiredPods().isEmpty() ? "" : ", and its pods are stopping";
    return pass.conclude(
        State.SUSPENDED,
        "The job is suspended" + stopping + pass.worstObstacle().map(why -> ". " + why).orElse(""));
  }
}

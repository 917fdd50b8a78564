package io.coxswain.plan.lifecycle;

import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;

/** Implements {@code runPolicy.suspend}. */
public final class Suspension {
  private Suspension() {}

  /** Ends the attempt at no cost, if it has had pods. That retires them all. */
  public static PlanContext endAttempt(PlanContext context) {
    AttemptStatus attempt = context.attempt();
    boolean justSuspended = context.job().status().state() != JobState.SUSPENDED;
    if (attempt.launched().isEmpty() && !(justSuspended && attempt.startTime() != null)) {
      return context;
    }
    return context.update(
        status -> {
          for (ObservedPod pod : context.livePods()) {
            status.addContainerRestarts(ContainerRestartCount.toStore(context, pod.replica()));
          }
          status.attempt().beginNext(context.workload().dependencies(), null, false, 0);
        });
  }
}

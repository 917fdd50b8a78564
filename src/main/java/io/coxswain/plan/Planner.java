package io.coxswain.plan;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.status.JobState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.lifecycle.JobOutcome;
import io.coxswain.plan.lifecycle.ScaleDown;
import io.coxswain.plan.lifecycle.Suspension;
import io.coxswain.plan.recovery.RecoveryDecision;
import io.coxswain.plan.resources.CleanPodPolicyActions;
import io.coxswain.plan.resources.DependentResources;
import io.coxswain.plan.resources.PodCreation;
import io.coxswain.plan.resources.PodDeletion;
import io.coxswain.plan.status.StateReason;
import io.coxswain.plan.status.StateResolver;
import java.time.Instant;
import java.util.List;

/** Decides what a job needs next. The same input always gives the same plan. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Job job, ObservedState seen, Instant now) {
    if (job.isOffLimits()) {
      return Plan.only(job.status(), List.of(), null);
    }
    if (job.isFinished()) {
      return CleanPodPolicyActions.of(job, seen.children(), now);
    }
    PlanContext pass = PlanContext.begin(job, seen, now);
    if (!job.isValid() && !pass.hasHadPods()) {
      return finish(pass, JobOutcome.refused(pass, StateReason.ofProblems(job)));
    }
    if (job.runPolicy().suspend()) {
      return Suspension.suspend(pass);
    }
    RecoveryDecision recovery = RecoveryDecision.of(pass, Classification.of(pass));
    return JobOutcome.of(pass, recovery)
        .map(outcome -> finish(pass, outcome))
        .orElseGet(() -> converge(pass, recovery));
  }

  /** Whether planning a job can lead to anything. A finished job that is tidy costs nothing. */
  public static boolean hasWork(Job job, List<ChildResource> children) {
    return !job.isOffLimits()
        && (!job.isFinished()
            || !CleanPodPolicyActions.of(job, children, Instant.MAX).actions().isEmpty());
  }

  /** Only the outcome is written. Clean-up follows in the next pass, from the stored status. */
  private static Plan finish(PlanContext pass, JobOutcome outcome) {
    pass.journal().noteDisposal(outcome.pods());
    return pass.conclude(outcome.state(), outcome.message());
  }

  private static Plan converge(PlanContext pass, RecoveryDecision recovery) {
    if (pass.job().isValid()) {
      recovery.restart();
      ScaleDown.retireSurplus(pass);
      DependentResources.keep(pass);
      PodCreation.createMissing(pass);
    }
    PodDeletion.retireDepartedSuccesses(pass);
    PodDeletion.deleteRetired(pass);
    JobState state = StateResolver.stateOf(pass);
    return pass.conclude(state, StateReason.of(pass, state));
  }
}

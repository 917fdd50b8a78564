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

  public static Plan plan(Job job, ObservedState observed, Instant now) {
    if (job.isUnmanaged()) {
      return Plan.only(job.status(), List.of(), null);
    }
    if (job.isFinished()) {
      return CleanPodPolicyActions.of(job, observed.children(), now);
    }
    PlanContext context = PlanContext.begin(job, observed, now);
    if (!job.isValid() && !context.hasHadPods()) {
      return finish(context, JobOutcome.refused(context, StateReason.ofProblems(job)));
    }
    if (job.runPolicy().suspend()) {
      return Suspension.suspend(context);
    }
    RecoveryDecision recovery = RecoveryDecision.of(context, Classification.of(context));
    return JobOutcome.of(context, recovery)
        .map(outcome -> finish(context, outcome))
        .orElseGet(() -> converge(context, recovery));
  }

  /** Whether planning a job can lead to anything. A finished job that is tidy costs nothing. */
  public static boolean hasWork(Job job, List<ChildResource> children) {
    return !job.isUnmanaged()
        && (!job.isFinished()
            || !CleanPodPolicyActions.of(job, children, Instant.MAX).actions().isEmpty());
  }

  /** Only the outcome is written. Clean-up follows in the next pass, from the stored status. */
  private static Plan finish(PlanContext context, JobOutcome outcome) {
    context.journal().noteDisposal(outcome.pods());
    return context.conclude(outcome.state(), outcome.message());
  }

  private static Plan converge(PlanContext context, RecoveryDecision recovery) {
    if (context.job().isValid()) {
      recovery.restart();
      ScaleDown.retireSurplus(context);
      DependentResources.keep(context);
      PodCreation.createMissing(context);
    }
    PodDeletion.retireDepartedSuccesses(context);
    PodDeletion.deleteRetired(context);
    JobState state = StateResolver.stateOf(context);
    return context.conclude(state, StateReason.of(context, state));
  }
}

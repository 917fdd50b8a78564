package io.coxswain.plan;

import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.resources.FinishedJobCleanup;
import io.coxswain.plan.status.JobWarnings;
import io.coxswain.plan.status.StatusUpdate;
import java.time.Instant;
import java.util.List;

/**
 * Decides what a job needs next. It has no client and no clock, so the same input always gives the
 * same plan.
 *
 * <p>It runs four phases. Each takes values and returns a value, and none changes its input.
 */
public final class Planner {
  private Planner() {}

  public static Plan plan(Job job, ObservedState observed, Instant now) {
    if (job.isUnmanaged()) {
      return Plan.withoutDecision(StatusUpdate.none(job), ChildChanges.NONE);
    }
    if (job.isFinished()) {
      return Plan.withoutDecision(
          JobWarnings.forFinishedJob(job), FinishedJobCleanup.plan(job, observed.children(), now));
    }
    PlanContext context = PlanContext.of(job, observed, now);
    Classification classification = ClassifyPhase.run(context);
    return Plan.deferredBy(job, classification.followUps())
        .orElseGet(() -> planFor(context, classification));
  }

  private static Plan planFor(PlanContext context, Classification classification) {
    Decision decision = DecidePhase.run(context, classification);
    ChildChanges children = ChildrenPhase.run(context, decision);
    StatusUpdate status = StatusPhase.run(context, classification, decision, children);
    return Plan.of(context.job(), classification, decision, children, status);
  }

  /** Whether a job needs a reconciler. A finished job that has been cleaned up does not. */
  public static boolean hasWork(Job job, List<ChildResource> children) {
    return !job.isUnmanaged()
        && (!job.isFinished()
            || JobWarnings.hasUnreportedEdit(job)
            || !FinishedJobCleanup.plan(job, children, Instant.MAX).actions().isEmpty());
  }
}

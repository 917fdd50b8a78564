package io.coxswain.plan.resources;

import io.coxswain.model.observed.ObjectReference;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;

/** Says why a job has no children while it lacks the object that it refers to. */
public final class ReferenceWait {
  private ReferenceWait() {}

  public static ChildChanges plan(PlanContext context, ObjectReference awaited) {
    return context.observed().reference() instanceof ReferenceLookup.Unavailable lookup
        ? ChildChanges.pending(new PendingReason.ReferenceMissing(awaited, lookup.problem()))
            .and(ChildChanges.of(new FollowUp.RequeueAt(lookup.retryAt())))
        : ChildChanges.NONE;
  }
}

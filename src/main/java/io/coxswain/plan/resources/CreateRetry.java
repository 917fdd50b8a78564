package io.coxswain.plan.resources;

import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;
import java.util.List;

/** Holds creates back after the API server has refused one. */
final class CreateRetry {
  private CreateRetry() {}

  /** Those of some creates that should be sent now, in the order given. */
  static ChildChanges filter(PlanContext context, List<ChildAction> creates) {
    CreateRefusal refusal = context.observed().refusal();
    ChildChanges all = new ChildChanges(List.copyOf(creates), List.of());
    if (refusal == null || creates.isEmpty()) {
      return all;
    }
    ChildChanges pending = ChildChanges.pending(new PendingReason.CreateRefused(refusal));
    if (!context.hasPassed(refusal.retryAt())) {
      return pending.and(ChildChanges.of(new FollowUp.RequeueAt(refusal.retryAt())));
    }
    // A quota or an invalid template would refuse the other creates too, so only the refused one is
    // tried. A name that is taken says nothing about the others.
    return pending.and(
        creates.stream()
            .filter(
                create -> create.kind() == refusal.kind() && create.name().equals(refusal.name()))
            .filter(create -> refusal.cause() != CreateRefusal.Cause.NAME_TAKEN)
            .findFirst()
            .map(ChildChanges::of)
            .orElse(all));
  }
}

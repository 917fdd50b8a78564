package io.coxswain.plan;

import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.resources.DependentResources;
import io.coxswain.plan.resources.PodCreation;
import io.coxswain.plan.resources.PodDeletion;
import java.util.List;

/** The third phase: which pods and dependent resources must be created, changed or deleted. */
final class ChildrenPhase {
  private ChildrenPhase() {}

  static ChildChanges run(PlanContext before, Decision decision) {
    PlanContext context = before.withRecovery(decision.recovery());
    return switch (decision.type()) {
      // The outcome is stored first. The next pass cleans up, from the stored status.
      case FINISH -> ChildChanges.NONE;
      case SUSPEND ->
          ChildChanges.concat(
              List.of(PodDeletion.plan(context), DependentResources.deleteAll(context)));
      case CONTINUE -> converge(context);
    };
  }

  /** Nothing is built from an invalid spec, but the pods that are retired already still go. */
  private static ChildChanges converge(PlanContext context) {
    if (!context.job().isValid()) {
      return PodDeletion.plan(context);
    }
    return ChildChanges.concat(
        List.of(
            DependentResources.plan(context),
            PodCreation.plan(context),
            PodDeletion.plan(context)));
  }
}

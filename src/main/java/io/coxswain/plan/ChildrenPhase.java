package io.coxswain.plan;

import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.resources.ChildChanges;
import io.coxswain.plan.resources.DependentResources;
import io.coxswain.plan.resources.KeptPods;
import io.coxswain.plan.resources.ObservedWaits;
import io.coxswain.plan.resources.PodCreation;
import io.coxswain.plan.resources.PodDeletion;
import io.coxswain.plan.resources.WrapperCommands;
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
              List.of(
                  PodDeletion.plan(context, KeptPods.NONE), DependentResources.deleteAll(context)));
      case CONTINUE -> converge(context);
    };
  }

  /**
   * Nothing is built from a spec that is invalid or incomplete, but the pods that exist still start
   * or stop.
   */
  private static ChildChanges converge(PlanContext context) {

    KeptPods kept = KeptPods.of(context);
    ChildChanges stops =
        ChildChanges.concat(
            List.of(PodDeletion.plan(context, kept), WrapperCommands.stop(context, kept)));
    if (!context.job().isRunnable()) {
      return ChildChanges.concat(
          List.of(
              ObservedWaits.plan(context.observed().reference().waits()),
              WrapperCommands.start(context, kept),
              stops));
    }
    return ChildChanges.concat(
        List.of(
            DependentResources.plan(context),
            PodCreation.plan(context, kept),
            WrapperCommands.start(context, kept),
            stops));
  }
}

package io.coxswain.plan.resources;

import io.coxswain.model.ChildKind;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.AttemptStatus.RetryDelay;
import io.coxswain.plan.context.FollowUp;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.LauncherPolicy;
import io.coxswain.plan.reason.PendingReason;
import org.jspecify.annotations.Nullable;

/**
 * What a new pod must wait for. Each method returns no changes if nothing is in the way. Otherwise
 * it returns the reason, with any write that clears the way.
 */
final class PodPreconditions {
  private PodPreconditions() {}

  /**
   * A gang's new programs would find the old ones at their peers' addresses. So every old pod must
   * be gone or, if it is kept, must have stopped its program.
   */
  static ChildChanges previousAttempt(PlanContext context, KeptPods kept) {
    return context.retiredPods().stream()
        .filter(pod -> pod.incarnation().attempt() < context.attempt().number())
        .filter(pod -> !(kept.contains(pod) && KeptPods.isReady(context, pod)))
        .findFirst()
        .map(
            pod ->
                ChildChanges.pending(
                    kept.contains(pod)
                        ? new PendingReason.PreviousAttemptRuns(pod.name())
                        : new PendingReason.PreviousAttemptRemains(pod.name())))
        .orElse(ChildChanges.NONE);
  }

  /**
   * A gang starts as a whole, so it waits until all its names are free and its delay has passed.
   */
  static ChildChanges wholeGang(PlanContext context, KeptPods kept) {
    boolean attemptBegins = context.attempt().launched().isEmpty();
    return context.workload().replicas().stream()
        .filter(replica -> needsPod(context, replica) && kept.of(replica).isEmpty())
        .filter(replica -> attemptBegins || context.job().isInGang(replica))
        .map(replica -> podName(context, replica))
        .filter(changes -> !changes.isEmpty())
        .findFirst()
        .orElseGet(() -> retryDelay(context, context.attempt().delay()));
  }

  static ChildChanges podName(PlanContext context, Replica replica) {
    return context
        .children()
        .holderOf(ChildKind.POD, context.job().id().nameOf(replica))
        .map(
            holder ->
                context.children().owns(holder)
                    ? ChildChanges.pending(new PendingReason.OldChildRemains(holder))
                    : OrphanAdoption.adoptOrAwait(context, holder))
        .orElse(ChildChanges.NONE);
  }

  static ChildChanges oldPods(PlanContext context, Role role) {
    return ChildChanges.concat(
        context
            .workload()
            .dependencies()
            .startRules()
            .waitsForOldPods(
                role,
                context.observed().children(),
                pod -> context.children().owns(pod) && context.attempt().isRetired(pod))
            .map(message -> ChildChanges.pending(new PendingReason.TooManyOldPods(message)))
            .toList());
  }

  /** What a pod that replaces one alone waits for: its retry delay, and then the launcher. */
  static ChildChanges replacementDelay(PlanContext context, Replica replica) {
    ChildChanges delay = retryDelay(context, context.attempt().historyOf(replica).delay());
    if (!delay.isEmpty()) {
      return delay;
    }
    return LauncherPolicy.replacementTime(context, replica)
        .filter(time -> !context.hasPassed(time))
        .map(
            time ->
                ChildChanges.pending(new PendingReason.LauncherMayExit())
                    .and(ChildChanges.of(new FollowUp.RequeueAt(time))))
        .orElse(ChildChanges.NONE);
  }

  private static ChildChanges retryDelay(PlanContext context, @Nullable RetryDelay delay) {
    if (delay == null || context.hasPassed(delay.until())) {
      return ChildChanges.NONE;
    }
    return ChildChanges.pending(new PendingReason.BackingOff(delay))
        .and(ChildChanges.of(new FollowUp.RequeueAt(delay.until())));
  }

  static boolean needsPod(PlanContext context, Replica replica) {
    return !context.attempt().hasEnded(replica) && !context.attempt().launched().contains(replica);
  }
}

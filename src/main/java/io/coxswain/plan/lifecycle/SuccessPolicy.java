package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.rules.SuccessRule;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.PodExit;
import io.coxswain.plan.reason.OutcomeReason;
import io.coxswain.plan.reason.Reason;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Tells whether enough pods of the roles that decide success have succeeded. */
public final class SuccessPolicy {
  private SuccessPolicy() {}

  /** The job's success, if the pods that had succeeded by a given time are enough. */
  public static Optional<JobOutcome> metBy(
      PlanContext context, Classification classification, Instant deadline) {
    return forEnoughRoles(context, role -> successOf(context, classification, role, deadline))
        .stream()
        .findFirst()
        .map(reason -> JobOutcome.succeeded(context.now(), reason));
  }

  /**
   * When the policy was met. It is empty until then, and always for a policy that also depends on
   * the pods that have not succeeded.
   */
  static Optional<Instant> metAt(PlanContext context) {
    Optional<Instant> time =
        forEnoughRoles(context, role -> timeOfSuccess(context, role)).stream()
            .sorted()
            .limit(context.workload().successRolesNeeded())
            .max(Comparator.naturalOrder());
    // A node's clock may be ahead of ours, which must not lengthen the finish-timeout.
    return time.map(each -> Collections.min(List.of(each, context.now())));
  }

  /** The answers for the roles that have succeeded, or none if those roles are not enough. */
  private static <T> List<T> forEnoughRoles(
      PlanContext context, Function<Role, Optional<T>> success) {
    List<T> answers =
        context.workload().successRoles().stream()
            .flatMap(key -> context.workload().role(key).stream())
            .filter(role -> context.attempt().succeeded().count(role) > 0)
            .flatMap(role -> success.apply(role).stream())
            .toList();
    return answers.size() >= context.workload().successRolesNeeded() ? answers : List.of();
  }

  private static Optional<Reason> successOf(
      PlanContext context, Classification classification, Role role, Instant deadline) {
    SuccessRule rule = context.workload().successRule();
    List<Replica> succeeded =
        role.members().stream()
            .filter(replica -> succeededBy(context, role, replica, deadline))
            .toList();
    int deciding = (int) succeeded.stream().filter(rule::decides).count();
    boolean met =
        deciding > 0
            && rule.isMet(
                role,
                deciding,
                () -> classification.survivingPods(context).stream().map(ObservedPod::replica));
    if (!met) {
      return Optional.empty();
    }
    String firstPod = context.job().id().nameOf(succeeded.get(0));
    return Optional.of(new OutcomeReason.Completed(role.name(), succeeded.size(), firstPod));
  }

  private static Optional<Instant> timeOfSuccess(PlanContext context, Role role) {
    SuccessRule rule = context.workload().successRule();
    return rule.endOfTraining(
        role,
        role.members().stream()
            .filter(rule::decides)
            .filter(context.attempt().succeeded()::contains)
            .map(replica -> endOf(context, role, replica)));
  }

  private static boolean succeededBy(
      PlanContext context, Role role, Replica replica, Instant deadline) {
    if (!context.attempt().succeeded().contains(replica)) {
      return false;
    }
    // A success that an earlier pass stored came before any failure that this pass is first to see.
    if (context.storedAttempt().succeeded().contains(replica) && context.attempt().held() == null) {
      return true;
    }
    return !endOf(context, role, replica).isAfter(deadline);
  }

  private static Instant endOf(PlanContext context, Role role, Replica replica) {
    return context
        .podOf(replica)
        .flatMap(pod -> PodExit.of(role, pod))
        .map(PodExit::time)
        .orElse(context.now());
  }
}

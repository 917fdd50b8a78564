package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.failure.Classification;
import io.coxswain.plan.failure.PodClassifier;
import io.coxswain.plan.failure.PodExit;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether the deciding role has done its work. */
final class SuccessPolicy {
  private SuccessPolicy() {}

  /** Success, if the pods that had succeeded by a given time are enough. */
  static Optional<JobOutcome> metBy(PlanContext context, Classification review, Instant cutOff) {
    Workload workload = context.job().workload();
    Role role = workload.role(workload.successRole()).orElse(null);
    if (role == null || context.journal().succeeded().count(role) == 0) {
      return Optional.empty();
    }
    List<Replica> done =
        role.members().stream()
            .filter(replica -> succeededBy(context, role, replica, cutOff))
            .toList();
    boolean met =
        !done.isEmpty()
            && switch (workload.successRule()) {
              case ALL -> done.size() == role.replicas();
              case FIRST -> done.get(0).index() == 0;
              case ANY -> true;
              case ANY_THEN_IDLE -> isIdle(context, review, role);
            };
    if (!met) {
      return Optional.empty();
    }
    String who =
        done.size() == 1
            ? "Pod " + context.job().id().nameOf(done.get(0))
            : done.size() + " " + role.name() + " pods";
    return Optional.of(JobOutcome.succeeded(context.now(), who + " succeeded"));
  }

  /** When the deciding pods succeeded. Empty too for a policy that also depends on the others. */
  static Optional<Instant> metAt(PlanContext context) {
    Workload workload = context.job().workload();
    Role role = workload.role(workload.successRole()).orElse(null);
    int succeeded = role == null ? 0 : context.journal().succeeded().count(role);
    if (role == null || succeeded == 0) {
      return Optional.empty();
    }
    Stream<Replica> done = role.members().stream().filter(context.journal().succeeded()::contains);
    Function<Replica, Instant> end = replica -> endOf(context, role, replica);
    Optional<Instant> time =
        switch (workload.successRule()) {
          case ALL ->
              succeeded == role.replicas()
                  ? done.map(end).max(Comparator.naturalOrder())
                  : Optional.empty();
          case FIRST -> done.filter(replica -> replica.index() == 0).findFirst().map(end);
          case ANY -> done.map(end).min(Comparator.naturalOrder());
          case ANY_THEN_IDLE -> Optional.empty();
        };
    // A node's clock may be ahead of ours, which must not lengthen the wait.
    return time.map(each -> Collections.min(List.of(each, context.now())));
  }

  /** A success stored by an earlier pass came before any failure that this pass is first to see. */
  private static boolean succeededBy(
      PlanContext context, Role role, Replica replica, Instant cutOff) {
    if (!context.journal().succeeded().contains(replica)) {
      return false;
    }
    boolean stored = context.job().status().recovery().attempt().succeeded().contains(replica);
    if (stored && context.journal().held().isEmpty()) {
      return true;
    }
    return !endOf(context, role, replica).isAfter(cutOff);
  }

  private static Instant endOf(PlanContext context, Role role, Replica replica) {
    return context
        .children()
        .podOf(replica)
        .flatMap(pod -> PodClassifier.exitOf(role, pod))
        .map(PodExit::time)
        .orElse(context.now());
  }

  private static boolean isIdle(PlanContext context, Classification review, Role role) {
    return review.unjudgedPods(context).stream()
        .noneMatch(pod -> pod.replica().role().equals(role.key()));
  }
}

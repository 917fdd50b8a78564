package io.coxswain.plan.lifecycle;

import io.coxswain.model.Replica;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.plan.context.PlanContext;

/**
 * Counts the container restarts that are charged to {@code backoffLimit}. A live pod shows its own
 * in its status. Those of all other pods are kept in the recovery status.
 */
public final class ContainerRestartCount {
  private ContainerRestartCount() {}

  public static int total(PlanContext context) {
    return context.recovery().containerRestarts()
        + context.livePods().stream().mapToInt(pod -> of(context, pod)).sum();
  }

  /** What must be added to the stored count when a replica ends or its pod is retired. */
  public static int toStore(PlanContext context, Replica replica) {
    return context.attempt().hasEnded(replica)
        ? 0
        : context.podOf(replica).map(pod -> of(context, pod)).orElse(0);
  }

  private static int of(PlanContext context, ObservedPod pod) {
    int restarts = pod.state().restarts();
    return restarts > 0
            && context.roleOf(pod.replica()).filter(ContainerRestartCount::isCharged).isPresent()
        ? restarts
        : 0;
  }

  public static boolean isCharged(Role role) {
    return role.failureRule()
        .counted(role.restartPolicy())
        .filter(
            policy -> policy != RestartPolicy.NEVER || !role.template().restartPolicies().isEmpty())
        .isPresent();
  }
}

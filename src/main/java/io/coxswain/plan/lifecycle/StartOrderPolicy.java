package io.coxswain.plan.lifecycle;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides which roles may have pods yet. Under {@code start-order}, each role waits until the one
 * before it is Ready. A kind may also have start rules of its own.
 */
public final class StartOrderPolicy {
  /** A wide job is created over several passes, so that it can report and react in between. */
  public static final int MAX_PODS_PER_PASS = 256;

  private StartOrderPolicy() {}

  /** The roles whose pods may be created now. */
  public static List<Role> startableRoles(PlanContext context) {
    return rolesInTurn(context).stream()
        .filter(role -> awaitedBy(context, role).isEmpty())
        .toList();
  }

  /** Why a role is not among the {@link #startableRoles}. */
  public static PendingReason whyWaiting(PlanContext context, Role role) {
    List<Role> inTurn = rolesInTurn(context);
    String awaited =
        awaitedBy(context, role)
            .orElseGet(() -> inTurn.get(inTurn.size() - 1).name() + " is Ready");
    return new PendingReason.StartOrder(role.name(), awaited);
  }

  /** The replicas whose pods begin the stored attempt, if nothing stands in their way. */
  public static List<Replica> firstBatch(Job job) {
    ReplicaIndexSet done = job.status().recovery().attempt().succeeded();
    StartRules rules = job.workload().dependencies().startRules();
    return firstRoles(job).stream()
        .filter(role -> rules.awaitedBy(role, done, done::covers).isEmpty())
        .flatMap(role -> role.members().stream())
        .filter(replica -> !done.contains(replica))
        .limit(MAX_PODS_PER_PASS)
        .toList();
  }

  private static List<String> orderOf(Job job) {
    return job.workload().dependencies().startRules().order(job.spec().settings());
  }

  /** The roles that {@code start-order} has reached. If that is not all, the last is awaited. */
  private static List<Role> rolesInTurn(PlanContext context) {
    List<Role> reached = new ArrayList<>();
    for (String key : orderOf(context.job())) {
      Role role = context.workload().role(key).orElse(null);
      if (role == null) {
        continue;
      }
      reached.add(role);
      if (!isReady(context, role)) {
        return reached;
      }
    }
    return context.workload().roles();
  }

  private static List<Role> firstRoles(Job job) {
    return orderOf(job).stream()
        .flatMap(key -> job.workload().role(key).stream())
        .filter(role -> role.replicas() > 0)
        .findFirst()
        .map(List::of)
        .orElse(job.workload().roles());
  }

  private static Optional<String> awaitedBy(PlanContext context, Role role) {
    return context
        .workload()
        .dependencies()
        .startRules()
        .awaitedBy(role, context.attempt().succeeded(), other -> isReady(context, other));
  }

  /** A replica that has ended for good will never be Ready, so it is not waited for. */
  private static boolean isReady(PlanContext context, Role role) {
    return role.members().stream()
        .allMatch(
            replica ->
                context.attempt().hasEnded(replica)
                    || context.podOf(replica).filter(pod -> pod.state().ready()).isPresent());
  }
}

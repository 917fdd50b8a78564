package io.coxswain.plan.lifecycle;

import static java.util.stream.Collectors.toSet;

import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.status.ReplicaIndexSet;
import io.coxswain.plan.context.PlanContext;
import io.coxswain.plan.reason.PendingReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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
    Map<String, PendingReason> waiting = waitingRoles(context);
    return context.workload().roles().stream()
        .filter(role -> !waiting.containsKey(role.key()))
        .toList();
  }

  /** Why each role that may not have new pods yet must wait, by the role's key. */
  public static Map<String, PendingReason> waitingRoles(PlanContext context) {
    StartRules.Progress progress =
        new StartRules.Progress(
            context.attempt().succeeded(),
            role -> isReady(context, role),
            context.observed().children(),
            pod -> context.children().owns(pod) && context.attempt().isRetired(pod));
    List<Role> inTurn = rolesInTurn(context);
    Set<String> reached = inTurn.stream().map(Role::key).collect(toSet());
    Map<String, PendingReason> waiting = new HashMap<>();
    for (Role role : context.workload().roles()) {
      rulesOf(context.job())
          .awaitedBy(role, progress)
          .or(
              () ->
                  reached.contains(role.key())
                      ? Optional.empty()
                      : Optional.of(
                          StartRules.Wait.until(
                              role, inTurn.get(inTurn.size() - 1).name() + " is Ready")))
          .ifPresent(
              wait ->
                  waiting.put(
                      role.key(), new PendingReason.StartOrder(wait.code(), wait.message())));
    }
    return waiting;
  }

  /** The replicas whose pods begin the stored attempt, if nothing stands in their way. */
  public static List<Replica> firstBatch(Job job) {
    ReplicaIndexSet done = job.status().recovery().attempt().succeeded();
    StartRules.Progress progress =
        new StartRules.Progress(done, done::covers, List.of(), pod -> false);
    return firstRoles(job).stream()
        .filter(role -> rulesOf(job).awaitedBy(role, progress).isEmpty())
        .flatMap(role -> role.members().stream())
        .filter(replica -> !done.contains(replica))
        .limit(MAX_PODS_PER_PASS)
        .toList();
  }

  private static List<String> orderOf(Job job) {
    return rulesOf(job).order(job.spec().settings());
  }

  private static StartRules rulesOf(Job job) {
    return job.workload().dependencies().startRules();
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

  /** A replica that has ended for good will never be Ready, so it is not waited for. */
  private static boolean isReady(PlanContext context, Role role) {
    return role.members().stream()
        .allMatch(
            replica ->
                context.attempt().hasEnded(replica)
                    || context.podOf(replica).filter(pod -> pod.state().ready()).isPresent());
  }
}

package io.coxswain.framework.trainjob;

import io.coxswain.model.Role;
import io.coxswain.model.rules.StartRules;
import io.coxswain.model.status.ReplicaIndexSet;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Starts a TrainJob's groups as their {@code dependsOn} says, and runs initializers only once. */
final class GroupOrder implements StartRules {
  private record Prerequisite(Role role, boolean complete) {}

  private final Map<String, List<Prerequisite>> prerequisites = new HashMap<>();
  private final Set<String> completingFirst = new HashSet<>();

  /** The roles that wait for a completion, themselves or through a role that they wait for. */
  private final Set<String> afterCompletion = new HashSet<>();

  private final List<Role> runningOnce;
  private final List<Role> training;

  GroupOrder(List<JobGroup> groups, JobRoles roles) {
    // Each group comes after those that it waits for, so one pass follows every chain.
    for (JobGroup group : groups) {
      List<Prerequisite> awaited =
          group.dependsOn().stream()
              .flatMap(
                  each ->
                      roles.ofGroup(each.group()).stream()
                          .map(role -> new Prerequisite(role, each.complete())))
              .toList();
      group.roleKeys().forEach(key -> prerequisites.put(key, awaited));
      if (roles.mustCompleteFirst(group)) {
        completingFirst.addAll(group.roleKeys());
      }
      if (awaited.stream()
          .anyMatch(each -> each.complete() || afterCompletion.contains(each.role().key()))) {
        afterCompletion.addAll(group.roleKeys());
      }
    }
    runningOnce =
        groups.stream()
            .filter(group -> group.isInitializer() || roles.mustCompleteFirst(group))
            .flatMap(group -> roles.ofGroup(group.name()).stream())
            .toList();
    training = roles.of(roles.training());
  }

  @Override
  public boolean ordersRoles() {
    return prerequisites.values().stream().anyMatch(each -> !each.isEmpty());
  }

  @Override
  public Optional<String> awaitedBy(Role role, ReplicaIndexSet succeeded, Predicate<Role> isReady) {
    return prerequisites.getOrDefault(role.key(), List.of()).stream()
        .filter(
            each -> each.complete() ? !succeeded.covers(each.role()) : !isReady.test(each.role()))
        .findFirst()
        .map(each -> each.role().name() + (each.complete() ? " has completed" : " is Ready"));
  }

  /** The roles that train together have finished only if all of them have. */
  @Override
  public List<Role> finishedRoles(ReplicaIndexSet succeeded) {
    boolean hasTrained = training.stream().allMatch(succeeded::covers);
    return runningOnce.stream()
        .filter(role -> succeeded.covers(role) && (hasTrained || !training.contains(role)))
        .toList();
  }

  /**
   * The work of a role that must complete may take any time, so whoever waits for it is timed from
   * its own pod.
   */
  @Override
  public Optional<Instant> timedSince(
      Role role, Optional<Instant> attemptStart, Optional<Instant> podStart) {
    return afterCompletion.contains(role.key()) ? podStart : attemptStart;
  }

  @Override
  public boolean mustCompleteFirst(String role) {
    return completingFirst.contains(role);
  }
}

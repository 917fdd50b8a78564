package io.coxswain.model;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.List;
import java.util.Set;

/**
 * How the roles of a job depend on each other. Each kind states this, so that the planner need not
 * know any kind. Roles are given by key.
 *
 * @param gang the roles whose loss restarts the whole job under {@code recovery: auto}
 * @param reason why those roles, as a clause for the job's owner
 * @param training the roles that take part in training, unlike an Evaluator or a dashboard
 * @param evaluators the roles that still have work to do after the job has succeeded
 * @param hasParameterServers the job's workers may be servers too, which never exit
 */
public record RoleDependencies(
    Set<String> gang,
    String reason,
    Set<String> training,
    Set<String> evaluators,
    boolean hasParameterServers) {

  /** For replicas that take each step together, and cannot accept a new peer. */
  public static RoleDependencies synchronous(List<Role> training) {
    return of(
        training,
        keysOf(training),
        "the replicas train in step and cannot accept a new peer",
        false);
  }

  /** For replicas that can leave and join while the others go on. */
  public static RoleDependencies elastic(List<Role> training) {
    return of(training, Set.of(), "replicas can leave and join while the others train", false);
  }

  /** For workers that keep no state of their own, beside servers that hold the model in memory. */
  public static RoleDependencies parameterServers(List<Role> training, String servers) {
    return of(training, Set.of(servers), "the parameter servers hold the model in memory", true);
  }

  /** For a program that restores each of its roles by itself, parameter servers included. */
  public static RoleDependencies selfRestoring(List<Role> training) {
    return of(training, Set.of(), "each role finds its peers again by itself", true);
  }

  public RoleDependencies withEvaluator(String key) {
    return new RoleDependencies(gang, reason, training, Set.of(key), hasParameterServers);
  }

  public boolean trains(Replica replica) {
    return training.contains(replica.role());
  }

  private static RoleDependencies of(
      List<Role> training, Set<String> gang, String reason, boolean hasParameterServers) {
    boolean hasPeers = training.stream().mapToLong(Role::replicas).sum() > 1;
    return new RoleDependencies(
        hasPeers ? gang : Set.of(),
        hasPeers ? reason : "the job has one training pod",
        keysOf(training),
        Set.of(),
        hasParameterServers);
  }

  private static Set<String> keysOf(List<Role> roles) {
    return roles.stream().map(Role::key).collect(toUnmodifiableSet());
  }
}

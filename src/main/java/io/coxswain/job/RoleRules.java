package io.coxswain.job;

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
public record RoleRules(
    Set<String> gang,
    String reason,
    Set<String> training,
    Set<String> evaluators,
    boolean hasParameterServers) {

  /** For replicas that take each step together, and cannot accept a new peer. */
  public static RoleRules synchronous(List<Role> training) {
    return of(
        training,
        keysOf(training),
        "the replicas train in step and cannot accept a new peer",
        false);
  }

  /** For replicas that can leave and join while the others go on. */
  public static RoleRules elastic(List<Role> training) {
    return of(training, Set.of(), "replicas can leave and join while the others train", false);
  }

  /** For workers that keep no state of their own, beside servers that hold the model in memory. */
  public static RoleRules parameterServers(List<Role> training, String servers) {
    return of(training, Set.of(servers), "the parameter servers hold the model in memory", true);
  }

  /** For a program that restores each of its roles by itself, parameter servers included. */
  public static RoleRules selfRestoring(List<Role> training) {
    return of(training, Set.of(), "each role finds its peers again by itself", true);
  }

  public RoleRules withEvaluator(String key) {
    return new RoleRules(gang, reason, training, Set.of(key), hasParameterServers);
  }

  public boolean trains(Replica replica) {
    return training.contains(replica.role());
  }

  private static RoleRules of(
      List<Role> training, Set<String> gang, String reason, boolean hasParameterServers) {
    boolean hasPeers = training.stream().mapToLong(Role::replicas).sum() > 1;
    return new RoleRules(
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

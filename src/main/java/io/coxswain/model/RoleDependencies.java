package io.coxswain.model;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.coxswain.model.rules.StartRules;
import java.util.List;
import java.util.Set;

/**
 * How the roles of a job depend on each other. Each kind declares this, so that the planner needs
 * no knowledge of kinds. Roles are named by key.
 *
 * @param gang the roles whose loss restarts the whole job under {@code recovery: auto}
 * @param reason why the gang consists of those roles, as a clause in a message for the job's owner
 * @param training the roles that take part in training, unlike an Evaluator or a dashboard
 * @param hasParameterServers whether the job uses parameter servers. Its workers may then be
 *     servers too, which never exit
 * @param launcher the role whose one pod runs the training processes inside the pods of the other
 *     training roles, as {@code mpirun} does, or empty. Those pods only serve it, and never exit
 */
public record RoleDependencies(
    Set<String> gang,
    String reason,
    Set<String> training,
    boolean hasParameterServers,
    String launcher,
    StartRules startRules) {

  /** For replicas that take each training step together and cannot accept a new peer. */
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

  /** For stateless workers beside parameter servers that hold the model in memory. */
  public static RoleDependencies parameterServers(List<Role> training, String servers) {
    return of(training, Set.of(servers), "the parameter servers hold the model in memory", true);
  }

  /** For a program in which every role, including the parameter servers, recovers by itself. */
  public static RoleDependencies selfRestoring(List<Role> training) {
    return of(training, Set.of(), "each role finds its peers again by itself", true);
  }

  /**
   * For a launcher and its workers.
   *
   * @param elastic whether the launcher is known to go on when workers leave and join
   */
  public static RoleDependencies launched(List<Role> training, String launcher, boolean elastic) {
    RoleDependencies roles =
        elastic
            ? of(
                training,
                Set.of(launcher),
                "the launcher is elastic and goes on without a lost worker",
                false)
            : of(
                training,
                keysOf(training),
                "the launcher cannot replace a rank that it has lost",
                false);
    return new RoleDependencies(
        roles.gang, roles.reason, roles.training, false, launcher, StartRules.NONE);
  }

  public RoleDependencies withStartRules(StartRules rules) {
    return new RoleDependencies(gang, reason, training, hasParameterServers, launcher, rules);
  }

  public boolean hasLauncher() {
    return !launcher.isEmpty();
  }

  public boolean isLauncher(Replica replica) {
    return replica.role().equals(launcher);
  }

  /** Whether a replica's pod hosts processes that the launcher starts. */
  public boolean servesLauncher(Replica replica) {
    return hasLauncher() && trains(replica) && !isLauncher(replica);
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
        hasParameterServers,
        "",
        StartRules.NONE);
  }

  private static Set<String> keysOf(List<Role> roles) {
    return roles.stream().map(Role::key).collect(toUnmodifiableSet());
  }
}

package io.coxswain.framework.kubeflow;

import static java.util.stream.Collectors.joining;

import io.coxswain.framework.JobReadContext;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.text.Choices;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A job's roles in alphabetical order, with the lookups that the {@code kubeflow.org} kinds share.
 * Roles are looked up by key.
 *
 * @param path the field that holds the roles, for messages
 */
record RoleList(JobReadContext job, String path, List<Role> all) {
  static final String MASTER = "master";
  static final String WORKER = "worker";

  Optional<Role> find(String key) {
    return all.stream().filter(role -> role.key().equals(key)).findFirst();
  }

  int count(String key) {
    return find(key).map(Role::replicas).orElse(0);
  }

  boolean has(String key) {
    return count(key) > 0;
  }

  int total() {
    return all.stream().mapToInt(Role::replicas).sum();
  }

  int port(String key) {
    return find(key).map(role -> role.template().port()).orElse(0);
  }

  /** The host of a role's replica 0. */
  String firstHost(String key) {
    return job.host(new Replica(key, 0));
  }

  /** A replica's rank, where the Master, if there is one, comes before the Workers. */
  int rank(Replica replica) {
    return replica.role().equals(WORKER) ? count(MASTER) + replica.index() : replica.index();
  }

  /**
   * Returns the key of the first of these roles that has a replica. If none has, the job could
   * never succeed, so it is refused.
   */
  String successRole(String... names) {
    for (String name : names) {
      if (has(name.toLowerCase(Locale.ROOT))) {
        return name.toLowerCase(Locale.ROOT);
      }
    }
    String present =
        all.stream()
            .map(role -> MessageText.quote(role.name()) + " x " + role.replicas())
            .collect(joining(", "));
    job.refuse(
        path,
        "no role can decide the job's outcome" + (all.isEmpty() ? "" : " (it has " + present + ")"),
        "give " + Choices.anyOf(List.of(names)) + " at least one replica");
    return "";
  }

  void allowOneMaster() {
    if (count(MASTER) > 1) {
      job.refuse(path + ".Master.replicas", count(MASTER) + " is too many", "use 1");
    }
  }
}

package io.coxswain.framework;

import io.coxswain.job.Json;
import io.coxswain.job.Labels;
import io.coxswain.job.PodDraft;
import io.coxswain.job.RecoveryChoice;
import io.coxswain.job.Replica;
import io.coxswain.job.Role;
import io.coxswain.job.Words;
import io.coxswain.job.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Warns of a variable that the user sets and the operator must set too, since the operator's wins.
 */
final class OverriddenVariables {
  private OverriddenVariables() {}

  static void check(Submission job, Workload workload, RecoveryChoice recovery) {
    if (!job.problems().isEmpty()) {
      return;
    }
    for (Role role : workload.roles()) {
      // Most templates have no variable, and building a pod is the costly part of reading a job.
      if (role.replicas() > 0 && role.template().json().contains("\"env\"")) {
        Set<String> names = overriddenIn(workload, role, recovery);
        if (!names.isEmpty()) {
          job.warn(
              "VariableOverridden",
              "The template of %s sets %s, which the operator overrides; remove it from the template"
                  .formatted(role.name(), Words.some(List.copyOf(names))));
        }
      }
    }
  }

  private static Set<String> overriddenIn(Workload workload, Role role, RecoveryChoice recovery) {
    // The last replica has the values that differ most from the first, such as its rank.
    Replica replica = new Replica(role.key(), role.replicas() - 1);
    PodDraft pod = role.template().draft();
    List<Integer> ownCounts =
        pod.containers().stream().map(each -> each.path("env").size()).toList();
    workload.wiring().apply(replica, pod);
    if (recovery.includes(replica)) {
      pod.env(Labels.ATTEMPT_VARIABLE, 0);
    }
    Set<String> names = new TreeSet<>();
    List<ObjectNode> containers = pod.containers();
    for (int index = 0; index < containers.size(); index++) {
      JsonNode env = containers.get(index).path("env");
      Map<String, JsonNode> own = new HashMap<>();
      env.valueStream()
          .limit(ownCounts.get(index))
          .forEach(each -> own.put(Json.text(each, "name"), each));
      env.valueStream()
          .skip(ownCounts.get(index))
          .filter(added -> !own.getOrDefault(Json.text(added, "name"), added).equals(added))
          .forEach(added -> names.add(Json.text(added, "name")));
    }
    return names;
  }
}

package io.coxswain.framework;

import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.status.RecoveryPolicy;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Warns when a template sets an environment variable that the operator overrides. */
final class OverriddenEnvWarnings {
  private OverriddenEnvWarnings() {}

  static void check(JobReadContext job, Workload workload, RecoveryPolicy recovery) {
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
                  .formatted(role.name(), MessageText.firstFew(List.copyOf(names))));
        }
      }
    }
  }

  private static Set<String> overriddenIn(Workload workload, Role role, RecoveryPolicy recovery) {
    // The last replica has the values that differ most from the first, such as its rank.
    Replica replica = new Replica(role.key(), role.replicas() - 1);
    PodManifestBuilder pod = role.template().newBuilder();
    List<Integer> ownCounts =
        pod.containers().stream().map(each -> each.path("env").size()).toList();
    workload.peerConfigurer().apply(replica, pod);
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

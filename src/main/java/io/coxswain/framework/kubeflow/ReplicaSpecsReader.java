package io.coxswain.framework.kubeflow;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.framework.JobReadContext;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.Role;
import io.coxswain.model.Workload;
import io.coxswain.model.template.PodTemplate;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and validates the map of roles of a {@code kubeflow.org} kind, such as {@code
 * tfReplicaSpecs}. Its components are that kind's conventions.
 *
 * @param field the name of the map under {@code spec}
 * @param roles the canonical spellings of the kind's roles
 * @param allowsOtherRoles whether an unknown role gets pods and a warning, instead of a refusal
 * @param mainContainer the name of the container that trains, or empty if the first one does
 * @param portName the name of the port on which replicas listen for their peers, or empty for none
 * @param port the number of that port, if the template does not declare it
 * @param restartPolicy the policy of a role that sets none
 */
record ReplicaSpecsReader(
    String field,
    List<String> roles,
    boolean allowsOtherRoles,
    String mainContainer,
    String portName,
    int port,
    RestartPolicy restartPolicy) {

  private static final Pattern ROLE_NAME =
      Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?");

  String path() {
    return "spec." + field;
  }

  RoleList read(JobReadContext job, Map<String, ReplicaSpec> specs) {
    Map<String, Role> byKey = new TreeMap<>();
    int replicasLeft = Workload.MAX_REPLICAS;
    for (Map.Entry<String, ReplicaSpec> entry : specs.entrySet()) {
      String written = entry.getKey();
      Optional<String> known = Choices.match(written, roles);
      if (known.isEmpty() && !acceptUnknownRole(job, written)) {
        continue;
      }
      Role role =
          role(job, path() + "." + written, known.orElse(written), entry.getValue(), replicasLeft);
      replicasLeft -= role.replicas();
      if (byKey.put(role.key(), role) != null) {
        job.refuse(
            path() + "." + written,
            "the role " + role.name() + " is given twice",
            "keep one spelling");
      }
    }
    return new RoleList(job, path(), List.copyOf(byKey.values()));
  }

  private boolean acceptUnknownRole(JobReadContext job, String name) {
    String hint =
        Choices.closest(name, roles)
            .map(role -> "did you mean " + role + "?")
            .orElse("use " + Choices.anyOf(roles));
    if (!allowsOtherRoles || !ROLE_NAME.matcher(name).matches()) {
      job.refuse(path(), MessageText.quote(name) + " is not a role", hint);
      return false;
    }
    job.warn(
        "UnknownRole",
        "The role " + MessageText.quote(name) + " gets pods but cannot decide success; " + hint);
    return true;
  }

  private Role role(
      JobReadContext job, String path, String name, ReplicaSpec spec, int replicasLeft) {
    RestartPolicy policy =
        job.choose(
            path + ".restartPolicy",
            spec.restartPolicy(),
            RestartPolicy.IN_MANIFESTS,
            restartPolicy);
    ObjectNode template = spec.template() instanceof ObjectNode given ? given : Json.object();
    if (!Json.text(template.path("spec"), "restartPolicy").isEmpty()) {
      job.warn(
          "SetPodTemplateRestartPolicy",
          "The restartPolicy in the template of %s gives way to the role's, %s"
              .formatted(name, policy));
    }
    int replicas =
        replicas(
            job, path + ".replicas", name, requireNonNullElse(spec.replicas(), 1), replicasLeft);
    return new Role(
        name, replicas, policy, template(job, path + ".template.spec.containers", template));
  }

  private static int replicas(
      JobReadContext job, String path, String role, int requested, int replicasLeft) {
    if (requested < 0) {
      job.refuse(path, requested + " is negative", "use 0 or more");
    } else if (requested > replicasLeft) {
      job.refuse(path, requested + " takes the job past 10,000 replicas", "use fewer");
    } else {
      return requested;
    }
    return job.currentSize(role.toLowerCase(Locale.ROOT));
  }

  private PodTemplate template(JobReadContext job, String path, ObjectNode given) {
    ObjectNode template = given.deepCopy();
    ObjectNode main = null;
    int index = 0;
    for (JsonNode container : template.path("spec").path("containers")) {
      if (Json.text(container, "image").isBlank()) {
        job.refuse(path + "[" + index + "].image", "the container has no image", "name one");
      }
      if (container instanceof ObjectNode object
          && (mainContainer.isEmpty()
              ? index == 0
              : Json.text(container, "name").equals(mainContainer))) {
        main = object;
      }
      index++;
    }
    if (main == null && mainContainer.isEmpty()) {
      job.refuse(path, "the template has no container", "add one");
    }
    if (portName.isEmpty()) {
      return PodTemplate.of(template, main == null ? "" : Json.text(main, "name"), port);
    }
    if (main == null) {
      job.refuse(
          path,
          "no container is named " + MessageText.quote(mainContainer),
          "give that name to the one that trains");
      return PodTemplate.of(template, mainContainer, port);
    }
    int rolePort = ensurePort(main, template.path("spec").path("hostNetwork").asBoolean(false));
    return PodTemplate.of(template, mainContainer, rolePort);
  }

  /**
   * Adds the kind's port unless the container declares one of that name, and returns its number.
   */
  private int ensurePort(ObjectNode container, boolean hostNetwork) {
    boolean taken = false;
    for (JsonNode declared : container.path("ports")) {
      int number = declared.path("containerPort").asInt(0);
      if (Json.text(declared, "name").equals(portName)) {
        return number;
      }
      taken |= number == port;
    }
    // On the host's network, the API server refuses a pod that declares one port twice.
    if (!(taken && hostNetwork)) {
      container
          .withArrayProperty("ports")
          .addObject()
          .put("name", portName)
          .put("containerPort", port);
    }
    return port;
  }
}

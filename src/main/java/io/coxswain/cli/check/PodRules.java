package io.coxswain.cli.check;

import io.coxswain.cli.manifest.FieldPath;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.Role;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.model.template.PodManifestBuilder;
import io.coxswain.plan.resources.PodManifest;
import io.coxswain.text.Choices;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import io.coxswain.text.Quantities;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Checks pod templates for the common mistakes that make the API server accept a job but refuse its
 * pods. The API server has many more rules, and the operator reports those in the job's status. An
 * instance checks one template, on one thread.
 */
final class PodRules {
  private static final Pattern PORT_NAME =
      Pattern.compile("(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*");
  private static final Pattern VARIABLE = Pattern.compile("[ -~&&[^=]]+");
  private static final Pattern NATIVE_RESOURCE =
      Pattern.compile("cpu|memory|ephemeral-storage|.*kubernetes\\.io/.+");

  private final ProblemCollector problems;
  private final MetadataRules metadataRules;
  private final Set<String> addedVolumes;
  private final Set<String> volumes = new HashSet<>();
  private final Set<String> containers = new HashSet<>();

  private PodRules(ProblemCollector problems, Set<String> addedVolumes) {
    this.addedVolumes = addedVolumes;
    this.problems = problems;
    this.metadataRules = new MetadataRules(problems);
  }

  /** Checks the template of each role. The spec must already have passed the schema check. */
  static void check(Job job, JsonNode spec, ProblemCollector problems) {
    for (String field : spec.propertyNames()) {
      if (field.endsWith("ReplicaSpecs")) {
        spec.get(field)
            .forEachEntry(
                (role, replicas) ->
                    new PodRules(problems, addedVolumes(job, role))
                        .checkTemplate(
                            replicas.path("template"),
                            FieldPath.field("spec." + field, role) + ".template"));
      }
    }
  }

  /** Checks the first pod of each role, for a job whose pods have more than one template says. */
  static void checkPods(Job job, ProblemCollector problems) {
    for (Role role : job.workload().roles()) {
      Replica first = new Replica(role.key(), 0);
      new PodRules(problems, Set.of())
          .checkTemplate(
              PodManifest.of(job, RecoveryStatus.EMPTY, role, first),
              "pod " + job.id().nameOf(first));
    }
  }

  /** Any container may mount a volume that the job's kind adds, such as an MPI hostfile. */
  private static Set<String> addedVolumes(Job job, String roleName) {
    Role role = job.workload().role(roleName.toLowerCase(Locale.ROOT)).orElse(null);
    if (role == null || !job.workload().dependencies().hasLauncher()) {
      return Set.of();
    }
    PodManifestBuilder pod = role.template().newBuilder();
    job.workload().peerConfigurer().apply(new Replica(role.key(), 0), pod);
    return pod.spec()
        .path("volumes")
        .valueStream()
        .map(volume -> Json.text(volume, "name"))
        .collect(Collectors.toSet());
  }

  private void checkTemplate(JsonNode template, String path) {
    JsonNode pod = template.path("spec");
    metadataRules.checkTemplate(template.path("metadata"), path + ".metadata");
    metadataRules.checkLabels(path + ".spec.nodeSelector", pod.path("nodeSelector"));
    forEachItem(
        pod, path + ".spec", "volumes", (volume, at) -> checkUniqueName(volume, at, volumes));
    forEachItem(pod, path + ".spec", "initContainers", this::checkContainer);
    forEachItem(pod, path + ".spec", "containers", this::checkContainer);
  }

  private void checkContainer(JsonNode container, String path) {
    checkUniqueName(container, path, containers);
    String image = Json.text(container, "image");
    if (!image.equals(image.strip())) {
      problems.add(path + ".image", "it starts or ends with white space", "remove that");
    }
    checkChoice(container, path, "imagePullPolicy", List.of("Always", "IfNotPresent", "Never"));
    forEachItem(container, path, "env", this::checkVariable);
    forEachItem(container, path, "ports", this::checkPort);
    Set<String> mountPaths = new HashSet<>();
    forEachItem(container, path, "volumeMounts", (mount, at) -> checkMount(mount, at, mountPaths));
    checkResources(container.path("resources"), path + ".resources");
  }

  private void checkVariable(JsonNode variable, String path) {
    if (!VARIABLE.matcher(Json.text(variable, "name")).matches()) {
      problems.add(
          path + ".name",
          ManifestReader.quoteAscii(Json.text(variable, "name")) + " is not valid",
          "name the variable in ASCII, without =");
    }
    if (variable.has("valueFrom") && !Json.text(variable, "value").isEmpty()) {
      problems.add(path, "it has both value and valueFrom", "keep one");
    }
  }

  private void checkPort(JsonNode port, String path) {
    int number = port.path("containerPort").asInt(0);
    if (number < 1 || number > 65_535) {
      problems.add(path + ".containerPort", number + " is not a port", "use 1 to 65535");
    }
    String name = Json.text(port, "name");
    if (!name.isEmpty() && !PORT_NAME.matcher(name).matches()) {
      problems.add(
          path + ".name",
          ManifestReader.quoteAscii(name) + " is not valid",
          "use up to 15 lower-case letters, digits and inner hyphens, with at least one letter");
    }
    checkChoice(port, path, "protocol", List.of("TCP", "UDP", "SCTP"));
  }

  private void checkMount(JsonNode mount, String path, Set<String> mountPaths) {
    String name = Json.text(mount, "name");
    if (!volumes.contains(name) && !addedVolumes.contains(name)) {
      problems.add(
          path + ".name", "no volume is named " + MessageText.quote(name), "add it to volumes");
    }
    String mountPath = Json.text(mount, "mountPath");
    if (mountPath.isEmpty()) {
      problems.add(path + ".mountPath", "it is missing", "add it");
    } else if (!mountPaths.add(mountPath)) {
      problems.add(
          path + ".mountPath",
          "two volumes are mounted at " + MessageText.quote(mountPath),
          "move one");
    }
  }

  private void checkResources(JsonNode resources, String path) {
    JsonNode limits = resources.path("limits");
    limits.forEachEntry(
        (name, amount) -> checkAmount(name, amount, FieldPath.field(path + ".limits", name)));
    for (String name : resources.path("requests").propertyNames()) {
      String field = FieldPath.field(path + ".requests", name);
      JsonNode request = resources.get("requests").get(name);
      if (!checkAmount(name, request, field)
          || (limits.has(name) && !Quantities.isValid(limits.get(name)))) {
        continue;
      }
      int order = Quantities.parse(request).compareTo(Quantities.parse(limits.path(name)));
      if (!NATIVE_RESOURCE.matcher(name).matches() && (!limits.has(name) || order != 0)) {
        problems.add(field, "this resource needs an equal limit", "set it under limits");
      } else if (limits.has(name) && order > 0) {
        problems.add(field, "the request is above the limit", "lower it, or raise the limit");
      }
    }
  }

  private boolean checkAmount(String resource, JsonNode amount, String field) {
    if (!NATIVE_RESOURCE.matcher(resource).matches() && !resource.matches("hugepages-.+|.+/.+")) {
      problems.add(
          field,
          MessageText.quote(resource) + " is not a resource",
          "use cpu, memory, ephemeral-storage or a full name such as nvidia.com/gpu");
    } else if (!Quantities.isValid(amount)) {
      problems.add(
          field,
          ManifestReader.quoteAscii(amount.asString()) + " is not an amount",
          "write one such as 2, 500m, 4G or 4Gi");
    } else {
      return true;
    }
    return false;
  }

  private void checkUniqueName(JsonNode item, String path, Set<String> taken) {
    String name = Json.text(item, "name");
    metadataRules.checkDnsLabel(path + ".name", name);
    if (!taken.add(name)) {
      problems.add(path + ".name", MessageText.quote(name) + " is used twice", "rename one");
    }
  }

  private void checkChoice(JsonNode parent, String path, String field, List<String> choices) {
    String text = Json.text(parent, field);
    if (!text.isEmpty() && !choices.contains(text)) {
      problems.add(
          path + "." + field,
          MessageText.quote(text) + " is not known",
          "use " + Choices.anyOf(choices));
    }
  }

  private static void forEachItem(
      JsonNode parent, String path, String list, BiConsumer<JsonNode, String> rule) {
    for (int index = 0; index < parent.path(list).size(); index++) {
      rule.accept(parent.get(list).get(index), FieldPath.item(path + "." + list, index));
    }
  }
}

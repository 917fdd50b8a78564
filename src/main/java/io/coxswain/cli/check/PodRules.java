package io.coxswain.cli.check;

import io.coxswain.cli.manifest.FieldPath;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.text.Json;
import io.coxswain.text.Quantities;
import io.coxswain.text.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The usual reasons why the API server, having stored a job, refuses its pods. It has many more,
 * and the operator shows those in the job's status.
 */
final class PodRules {
  private static final Pattern PORT_NAME =
      Pattern.compile("(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*");
  private static final Pattern VARIABLE = Pattern.compile("[ -~&&[^=]]+");
  private static final Pattern NATIVE_RESOURCE =
      Pattern.compile("cpu|memory|ephemeral-storage|.*kubernetes\\.io/.+");

  private final ProblemCollector problems;
  private final MetadataRules names;
  private final Set<String> volumes = new HashSet<>();
  private final Set<String> containers = new HashSet<>();

  private PodRules(ProblemCollector problems) {
    this.problems = problems;
    this.names = new MetadataRules(problems);
  }

  /** Checks the template of each role in a job's spec, whose fields have the right types. */
  static void check(JsonNode spec, ProblemCollector problems) {
    for (String field : spec.propertyNames()) {
      if (field.endsWith("ReplicaSpecs")) {
        spec.get(field)
            .forEachEntry(
                (role, replicas) ->
                    new PodRules(problems)
                        .template(
                            replicas.path("template"),
                            FieldPath.field("spec." + field, role) + ".template"));
      }
    }
  }

  private void template(JsonNode template, String path) {
    JsonNode pod = template.path("spec");
    names.checkTemplate(template.path("metadata"), path + ".metadata");
    names.labels(path + ".spec.nodeSelector", pod.path("nodeSelector"));
    each(pod, path + ".spec", "volumes", (volume, at) -> uniqueName(volume, at, volumes));
    each(pod, path + ".spec", "initContainers", this::container);
    each(pod, path + ".spec", "containers", this::container);
  }

  private void container(JsonNode container, String path) {
    uniqueName(container, path, containers);
    String image = Json.text(container, "image");
    if (!image.equals(image.strip())) {
      problems.add(path + ".image", "it starts or ends with white space", "remove that");
    }
    choice(container, path, "imagePullPolicy", List.of("Always", "IfNotPresent", "Never"));
    each(container, path, "env", this::variable);
    each(container, path, "ports", this::port);
    each(container, path, "volumeMounts", this::mount);
    resources(container.path("resources"), path + ".resources");
  }

  private void variable(JsonNode variable, String path) {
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

  private void port(JsonNode port, String path) {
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
    choice(port, path, "protocol", List.of("TCP", "UDP", "SCTP"));
  }

  private void mount(JsonNode mount, String path) {
    String name = Json.text(mount, "name");
    if (!volumes.contains(name)) {
      problems.add(path + ".name", "no volume is named " + Words.quote(name), "add it to volumes");
    }
    if (Json.text(mount, "mountPath").isEmpty()) {
      problems.add(path + ".mountPath", "it is missing", "add it");
    }
  }

  private void resources(JsonNode resources, String path) {
    JsonNode limits = resources.path("limits");
    limits.forEachEntry(
        (name, amount) -> isAmount(name, amount, FieldPath.field(path + ".limits", name)));
    for (String name : resources.path("requests").propertyNames()) {
      String field = FieldPath.field(path + ".requests", name);
      JsonNode request = resources.get("requests").get(name);
      if (!isAmount(name, request, field)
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

  private boolean isAmount(String resource, JsonNode amount, String field) {
    if (!NATIVE_RESOURCE.matcher(resource).matches() && !resource.matches("hugepages-.+|.+/.+")) {
      problems.add(
          field,
          Words.quote(resource) + " is not a resource",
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

  private void uniqueName(JsonNode item, String path, Set<String> taken) {
    String name = Json.text(item, "name");
    names.dnsLabel(path + ".name", name);
    if (!taken.add(name)) {
      problems.add(path + ".name", Words.quote(name) + " is used twice", "rename one");
    }
  }

  private void choice(JsonNode parent, String path, String field, List<String> choices) {
    String text = Json.text(parent, field);
    if (!text.isEmpty() && !choices.contains(text)) {
      problems.add(
          path + "." + field, Words.quote(text) + " is not known", "use " + Words.anyOf(choices));
    }
  }

  private static void each(
      JsonNode parent, String path, String list, BiConsumer<JsonNode, String> rule) {
    for (int index = 0; index < parent.path(list).size(); index++) {
      rule.accept(parent.get(list).get(index), FieldPath.item(path + "." + list, index));
    }
  }
}

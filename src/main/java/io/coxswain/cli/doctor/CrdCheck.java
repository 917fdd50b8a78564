package io.coxswain.cli.doctor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.FailureLog;
import io.coxswain.operator.StartupChecks;
import io.coxswain.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Checks that the CRDs are installed, have this release's fields, and have no other owner. */
record CrdCheck(ClusterReader cluster, Installation installation) {
  private static final ResourceKind CRD =
      new ResourceKind(
          "apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions");

  void run(Consumer<Finding> findings) {
    List<ResourceKind> kinds =
        Stream.concat(
                installation.frameworks(cluster).stream()
                    .flatMap(each -> FrameworkRegistry.kindsOf(each).stream()),
                Stream.of(FailureLog.KIND))
            .toList();
    List<ResourceKind> missing = kinds.stream().filter(kind -> !cluster.serves(kind)).toList();
    if (!missing.isEmpty()) {
      String text = "These CRDs are not installed: " + names(missing) + ".";
      String remedy = "Install them: " + applyCommands(missing);
      findings.accept(
          missing.containsAll(installation.kinds(cluster))
              ? Finding.error(text + " Coxswain does not start without one for jobs.", remedy)
              : Finding.warning(text, remedy));
    }
    List<ResourceKind> installed = kinds.stream().filter(kind -> !missing.contains(kind)).toList();
    installed.stream()
        .collect(groupingBy(this::ageOf, TreeMap::new, Collectors.toList()))
        .forEach((age, group) -> findings.accept(describe(age, group)));
    checkOwners(installed, findings);
  }

  private enum Age {
    CURRENT,
    OUTDATED,
    FOREIGN
  }

  private Age ageOf(ResourceKind kind) {
    JsonNode stored = versionOf(crdOf(kind), kind);
    JsonNode ours =
        versionOf(ManifestReader.bundled(FrameworkRegistry.crdFileOf(kind)).get(0).body(), kind);
    String schema = "/schema/openAPIV3Schema";
    boolean hasSubresources =
        ours.path("subresources").propertyNames().stream()
            .allMatch(stored.path("subresources")::has);
    if (hasSubresources && keeps(stored.at(schema), ours.at(schema))) {
      return Age.CURRENT;
    }
    String records = schema + "/properties/status/properties/coxswain";
    return ours.at(records).isObject() && !stored.at(records).isObject()
        ? Age.FOREIGN
        : Age.OUTDATED;
  }

  private static Finding describe(Age age, List<ResourceKind> kinds) {
    String remedy = "Replace them, which changes no job: " + applyCommands(kinds);
    return switch (age) {
      case CURRENT ->
          Finding.ok("These CRDs have all of this release's fields: " + names(kinds) + ".");
      case OUTDATED ->
          Finding.error("These CRDs lack fields of this release: " + names(kinds) + ".", remedy);
      case FOREIGN ->
          Finding.error(
              "These CRDs are another operator's, and would drop status.coxswain: "
                  + names(kinds)
                  + ".",
              remedy);
    };
  }

  private void checkOwners(List<ResourceKind> installed, Consumer<Finding> findings) {
    Optional<String> ours =
        installation.deployment().flatMap(each -> ObjectOwner.of(each.manifest()));
    Map<String, List<ResourceKind>> byOwner = new TreeMap<>();
    for (ResourceKind kind : installed) {
      ObjectOwner.of(crdOf(kind))
          .ifPresent(
              owner -> byOwner.computeIfAbsent(owner, unused -> new ArrayList<>()).add(kind));
    }
    byOwner.forEach(
        (owner, kinds) -> {
          String text = "These CRDs belong to %s: %s.".formatted(owner, names(kinds));
          findings.accept(
              ours.equals(Optional.of(owner))
                  ? Finding.ok(text)
                  : Finding.warning(
                      text,
                      "Unless it installs Coxswain's CRDs, stop it from restoring or deleting them."
                          + " Deleting a CRD deletes its jobs."));
        });
  }

  /** Returns whether a stored schema keeps every field that ours has. */
  private static boolean keeps(JsonNode stored, JsonNode ours) {
    if (!ours.isObject()
        || (stored.path("x-kubernetes-preserve-unknown-fields").asBoolean(false)
            && !stored.has("properties"))) {
      return true;
    }
    return stored.isObject()
        && ours.path("properties").properties().stream()
            .allMatch(
                field -> keeps(stored.path("properties").path(field.getKey()), field.getValue()))
        && Stream.of("items", "additionalProperties")
            .allMatch(nested -> keeps(stored.path(nested), ours.path(nested)));
  }

  private JsonNode crdOf(ResourceKind kind) {
    return cluster.get(CRD, "", kind.resource());
  }

  private static JsonNode versionOf(JsonNode crd, ResourceKind kind) {
    return crd.at("/spec/versions")
        .valueStream()
        .filter(version -> Json.text(version, "name").equals(kind.version()))
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  private static String applyCommands(List<ResourceKind> kinds) {
    return kinds.stream().map(StartupChecks::applyCrdOf).distinct().collect(joining(" && "));
  }

  private static String names(List<ResourceKind> kinds) {
    return kinds.stream().map(ResourceKind::name).collect(joining(", "));
  }
}

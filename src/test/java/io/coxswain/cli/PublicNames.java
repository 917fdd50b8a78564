package io.coxswain.cli;

import static java.util.stream.Collectors.joining;

import io.coxswain.bus.BusAddress;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.metrics.MetricDefinition;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.settings.Setting;
import io.coxswain.model.status.FailureLog;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/**
 * Lists every public name, one on each line. The lines are written so that any breaking change
 * removes one.
 */
final class PublicNames {
  private static final List<String> LIMITS =
      List.of(
          "required",
          "enum",
          "pattern",
          "minimum",
          "maximum",
          "minLength",
          "maxLength",
          "minItems",
          "maxItems",
          "x-kubernetes-validations");

  private final TreeSet<String> lines = new TreeSet<>();

  private PublicNames() {}

  static Set<String> current() throws IOException {
    PublicNames names = new PublicNames();
    FrameworkRegistry.ALL.forEach(
        framework -> FrameworkRegistry.kindsOf(framework).forEach(names::addCrd));
    names.addCrd(FailureLog.KIND);
    Coxswain.commandLine().getSubcommands().forEach(names::addCommand);
    ConfigKeys.ALL.forEach(key -> names.add("key", key.name(), key.variable()));
    Setting.ALL.forEach(setting -> names.add("annotation", Setting.PREFIX + setting.name()));
    names.addRoutes();
    names.addBus();
    for (MetricDefinition metric : MetricDefinition.values()) {
      names.add("metric", metric.id(), metric.type(), metric.labels());
    }
    return names.lines;
  }

  private void addCrd(ResourceKind kind) {
    JsonNode spec =
        ManifestReader.read(Path.of(FrameworkRegistry.crdFileOf(kind))).get(0).body().path("spec");
    spec.at("/names/shortNames")
        .forEach(name -> add("crd", kind.name(), "short name", name.asString()));
    for (JsonNode version : spec.path("versions")) {
      String name = "crd " + kind.name() + " " + Json.text(version, "name");
      version.path("subresources").propertyNames().forEach(each -> add(name, "subresource", each));
      addSchema(name + " ", version.at("/schema/openAPIV3Schema"), false);
    }
  }

  private void addCommand(String name, CommandLine command) {
    command.getCommandSpec().optionsMap().keySet().forEach(flag -> add("flag", name, flag));
  }

  private void addRoutes() throws IOException {
    JsonNode api;
    try (InputStream file =
        MetricDefinition.class.getResourceAsStream("/io/coxswain/http/openapi.yaml")) {
      api = Json.MAPPER.valueToTree(new Yaml().load(file));
    }
    api.path("paths")
        .forEachEntry(
            (route, methods) -> {
              add("route", route);
              for (JsonNode parameter : methods.at("/get/parameters")) {
                JsonNode resolved =
                    parameter.has("$ref")
                        ? api.at(Json.text(parameter, "$ref").substring(1))
                        : parameter;
                add("route", route, Json.text(resolved, "name"));
              }
            });
    api.at("/components/schemas")
        .forEachEntry((name, schema) -> addSchema("json " + name, schema, true));
  }

  private void addBus() {
    for (BusAddress address : BusAddress.values()) {
      address.fields().forEach(field -> add("bus", address.address(), field));
    }
    Arrays.stream(BusAddress.EventType.values()).forEach(type -> add("bus event", type.text()));
    Arrays.stream(BusAddress.Failure.values())
        .forEach(failure -> add("bus failure", failure.code()));
  }

  /**
   * Adds a schema's fields. A field that users send must not become required, and one that they
   * receive must not become optional, so each line records that too.
   */
  private void addSchema(String path, JsonNode schema, boolean received) {
    List<String> required = schema.path("required").valueStream().map(JsonNode::asString).toList();
    schema
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              String type =
                  field.has("type") ? field.get("type").toString().replace("\"", "") : "any";
              String promise =
                  required.contains(name) != received ? "" : received ? " always" : " optional";
              add(path + "." + name, type + promise + (received ? "" : limitsOf(field)));
              // Kubernetes keeps pod templates compatible, so their fields are not listed.
              if (!name.equals("template")) {
                addSchema(path + "." + name, field, received);
              }
            });
    for (String nested : List.of("items", "additionalProperties")) {
      if (schema.path(nested).isObject()) {
        add(path + "[]" + (received ? "" : limitsOf(schema.get(nested))));
        addSchema(path + "[]", schema.get(nested), received);
      }
    }
    for (String parts : List.of("allOf", "oneOf", "anyOf")) {
      schema.path(parts).forEach(part -> addSchema(path, part, received));
    }
    schema.path("enum").forEach(value -> add(path, "may be", value));
  }

  /**
   * Returns a field's validation limits. They are part of the field's own line, so adding a limit
   * changes a line that was released.
   */
  private static String limitsOf(JsonNode field) {
    return LIMITS.stream()
        .filter(field::has)
        .map(limit -> " " + limit + "=" + field.get(limit))
        .collect(joining());
  }

  private void add(Object... words) {
    lines.add(Arrays.stream(words).map(Object::toString).collect(joining(" ")));
  }
}

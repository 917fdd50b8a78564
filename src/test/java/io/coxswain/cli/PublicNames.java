package io.coxswain.cli;

import static java.util.stream.Collectors.joining;

import io.coxswain.bus.BusAddress;
import io.coxswain.cli.config.ConfigKeys;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.metrics.MetricDefinition;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.Setting;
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

/** Every public name, one a line, in such a way that a change that breaks users removes a line. */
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
    PublicNames surface = new PublicNames();
    FrameworkRegistry.ALL.forEach(framework -> surface.addCrd(framework.kind()));
    surface.addCrd(FailureLog.KIND);
    Coxswain.commandLine().getSubcommands().forEach(surface::addCommand);
    ConfigKeys.ALL.forEach(key -> surface.add("key", key.name(), key.variable()));
    Setting.ALL.forEach(setting -> surface.add("annotation", Setting.PREFIX + setting.name()));
    surface.addRoutes();
    surface.addBus();
    for (MetricDefinition metric : MetricDefinition.values()) {
      surface.add("metric", metric.id(), metric.type(), metric.labels());
    }
    return surface.lines;
  }

  private void addCrd(ResourceKind kind) {
    JsonNode spec =
        ManifestReader.read(Path.of("k8s", "crds", kind.resource() + ".yaml"))
            .get(0)
            .body()
            .path("spec");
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

  /** What users send must not become required, and what they receive must not become optional. */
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
              // A pod template is Kubernetes' to keep compatible.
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

  /** Part of the field's own line, so that a limit which is added changes a released line. */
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

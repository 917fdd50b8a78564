package io.coxswain.cli.doctor;

import static java.util.Comparator.comparingInt;

import io.coxswain.cli.manifest.TextFile;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Reads what the checks need from the Deployment of Coxswain, of Kubeflow's operator or of Kueue.
 */
record Deployment(JsonNode manifest) {
  private static final ResourceKind KIND =
      new ResourceKind("apps", "v1", "Deployment", "deployments");
  private static final ResourceKind CONFIG_MAP =
      new ResourceKind("", "v1", "ConfigMap", "configmaps");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  static List<Deployment> list(ClusterReader cluster, String namespace) {
    return cluster.list(KIND, namespace, "").stream().map(Deployment::new).toList();
  }

  String name() {
    return ApiPaths.nameOf(manifest);
  }

  String namespace() {
    return Json.text(manifest.path("metadata"), "namespace");
  }

  int wantedReplicas() {
    return manifest.at("/spec/replicas").asInt(1);
  }

  int readyReplicas() {
    return manifest.at("/status/readyReplicas").asInt(0);
  }

  /** A Deployment that has just been scaled to zero still has its pods. */
  boolean isActive() {
    return wantedReplicas() > 0 || manifest.at("/status/replicas").asInt(0) > 0;
  }

  boolean hasPodLabel(String key, String value) {
    return Json.text(manifest.at("/spec/template/metadata/labels"), key).equals(value);
  }

  /** Returns whether the last part of the image's repository is this name. */
  boolean runsImage(String name) {
    return Json.text(container(), "image").matches("(.*/)?" + Pattern.quote(name) + "([:@][^/]*)?");
  }

  ServiceAccount account() {
    String name = Json.text(pod(), "serviceAccountName");
    return new ServiceAccount(namespace(), name.isEmpty() ? "default" : name);
  }

  /** Returns the variables that have a literal value, or the pod's namespace. */
  Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : container().path("env")) {
      if (!variable.has("valueFrom")) {
        variables.put(Json.text(variable, "name"), expand(Json.text(variable, "value"), variables));
      } else if (Json.text(variable.at("/valueFrom/fieldRef"), "fieldPath")
          .equals("metadata.namespace")) {
        variables.put(Json.text(variable, "name"), namespace());
      }
    }
    return variables;
  }

  /** Returns the {@code secretKeyRef} that a variable is taken from, or a missing node. */
  JsonNode secretOf(String variable) {
    return container()
        .path("env")
        .valueStream()
        .filter(each -> Json.text(each, "name").equals(variable))
        .map(each -> each.at("/valueFrom/secretKeyRef"))
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  /** Returns the volume that holds a file of the container, or a missing node. */
  JsonNode volumeOf(Path file) {
    return container()
        .path("volumeMounts")
        .valueStream()
        .filter(mount -> file.startsWith(Json.text(mount, "mountPath")))
        .max(comparingInt(mount -> Json.text(mount, "mountPath").length()))
        .map(mount -> volumeNamed(Json.text(mount, "name")))
        .orElse(Json.MAPPER.missingNode());
  }

  /** Returns whether an upgrade stops the old pods before it starts new ones. */
  boolean isRecreated() {
    return Json.text(manifest.at("/spec/strategy"), "type").equals("Recreate");
  }

  /** Returns the command and its arguments, as the kubelet expands them. */
  List<String> arguments() {
    Map<String, String> variables = variables();
    return Stream.of("command", "args")
        .flatMap(field -> container().path(field).valueStream())
        .map(argument -> expand(argument.asString(""), variables))
        .toList();
  }

  /** Returns the text of the file at a path in the container, if a ConfigMap supplies it. */
  Optional<TextFile> file(ClusterReader cluster, String path) {
    for (JsonNode mount : container().path("volumeMounts")) {
      String directory = Json.text(mount, "mountPath").replaceFirst("/$", "");
      JsonNode source = volumeNamed(Json.text(mount, "name")).path("configMap");
      if (source.isObject() && (path + "/").startsWith(directory + "/")) {
        String file =
            (Json.text(mount, "subPath") + path.substring(directory.length()))
                .replaceFirst("^/", "");
        String key =
            source
                .path("items")
                .valueStream()
                .filter(item -> Json.text(item, "path").equals(file))
                .map(item -> Json.text(item, "key"))
                .findFirst()
                .orElse(file);
        String name = Json.text(source, "name");
        JsonNode data = cluster.get(CONFIG_MAP, namespace(), name).path("data");
        return data.has(key)
            ? Optional.of(
                new TextFile("the ConfigMap " + namespace() + "/" + name, Json.text(data, key)))
            : Optional.empty();
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return "Deployment " + namespace() + "/" + name();
  }

  private JsonNode volumeNamed(String volume) {
    return pod()
        .path("volumes")
        .valueStream()
        .filter(each -> Json.text(each, "name").equals(volume))
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  private JsonNode pod() {
    return manifest.at("/spec/template/spec");
  }

  /** All three programs have their own container first, and any sidecar after it. */
  private JsonNode container() {
    return pod().at("/containers/0");
  }

  private static String expand(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(variables.getOrDefault(found.group(1), found.group())));
  }
}

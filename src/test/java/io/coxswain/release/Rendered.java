package io.coxswain.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** The objects that a chart or a kustomization gives, each under a key such as Service/coxswain. */
record Rendered(Map<String, JsonNode> objects) {
  static final String CHART = "charts/coxswain";

  static Rendered chart(String chart, String... options) {
    List<String> arguments = new ArrayList<>(List.of("template", "coxswain", chart));
    arguments.addAll(List.of("--namespace=coxswain-system", "--kube-version=1.30.0"));
    arguments.addAll(List.of(options));
    return parse(Tool.HELM.run(arguments.toArray(String[]::new)));
  }

  static Rendered kustomization(String directory) {
    return parse(Tool.KUBECTL.run("kustomize", directory));
  }

  /** Drops the hash from the ConfigMap's name, since Helm and kustomize compute different ones. */
  static Rendered parse(String yaml) {
    String text = yaml.replaceAll("(name: \"?coxswain)-[0-9a-hkmt]{10}\\b", "$1");
    Map<String, JsonNode> objects = new TreeMap<>();
    for (Manifest object : ManifestReader.read(new TextFile("rendered", text))) {
      String key = object.kind() + "/" + object.name();
      assertThat(objects.put(key, object.body())).as("a second %s", key).isNull();
    }
    return new Rendered(objects);
  }

  JsonNode get(String key) {
    assertThat(objects.keySet()).contains(key);
    return objects.get(key);
  }

  JsonNode pod() {
    return get("Deployment/coxswain").at("/spec/template/spec");
  }

  String image() {
    return pod().at("/containers/0/image").asString();
  }
}

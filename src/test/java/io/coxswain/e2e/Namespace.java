package io.coxswain.e2e;

import io.coxswain.text.Json;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One case's part of the cluster.
 *
 * @param server the flags that point kubectl at another API server than the cluster's
 */
record Namespace(RealCluster cluster, String name, List<String> server) {
  private static final AtomicInteger COUNT = new AtomicInteger();

  Namespace(RealCluster cluster, String name) {
    this(cluster, name, List.of());
  }

  static Namespace create(RealCluster cluster) {
    Namespace namespace = new Namespace(cluster, "case-" + COUNT.incrementAndGet());
    cluster.kubectl("create", "namespace", namespace.name());
    LongAwait.await("its service account")
        .untilAsserted(() -> namespace.get("serviceaccount/default"));
    return namespace;
  }

  String kubectl(String... arguments) {
    return kubectlReading("", arguments);
  }

  private String kubectlReading(String input, String... arguments) {
    return cluster.kubectlReading(
        input,
        Stream.of(server, List.of("--namespace", name), List.of(arguments))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  JsonNode get(String resource) {
    return Json.parse(kubectl("get", resource, "-o", "json"));
  }

  List<String> namesOf(String kind) {
    return get(kind)
        .path("items")
        .valueStream()
        .map(item -> item.at("/metadata/name").asString())
        .toList();
  }

  SubmittedJob submit(String manifest) {
    String resource = kubectlReading(manifest, "create", "-o", "name", "-f", "-");
    return new SubmittedJob(this, resource.strip());
  }

  RealPod pod(String pod) {
    return new RealPod(this, pod);
  }

  /** What one would ask for to learn why a case went as it did. */
  String describe() {
    StringBuilder text = new StringBuilder();
    String crds = kubectl("get", "crd", "-o", "jsonpath={.items[*].metadata.name}");
    text.append(kubectl("get", crds.replace(' ', ','), "-o", "yaml"));
    text.append(kubectl("get", "pods,services", "-o", "wide"));
    text.append(kubectl("events"));
    for (String pod : namesOf("pods")) {
      try {
        text.append(kubectl("logs", pod, "--all-containers", "--prefix", "--tail=200"));
      } catch (RealCluster.CommandFailed e) {
        text.append(e.getMessage());
      }
    }
    return text.toString();
  }

  void delete() {
    cluster.kubectl("delete", "namespace", name, "--wait=false");
  }
}

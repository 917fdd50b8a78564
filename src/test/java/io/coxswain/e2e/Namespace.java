package io.coxswain.e2e;

import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Runs kubectl and reads objects in one namespace.
 *
 * @param api the API server, which is either the real cluster's or that of local mode
 */
record Namespace(RealCluster cluster, String name, KubectlProxy api) {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private static final String CUSTOM_RESOURCES = "coxswain,failurelogs";

  Namespace(RealCluster cluster, String name) {
    this(cluster, name, cluster.api());
  }

  static Namespace create(RealCluster cluster) {
    Namespace namespace = new Namespace(cluster, "case-" + COUNT.incrementAndGet());
    cluster.kubectl("create", "namespace", namespace.name());
    LongAwait.await("its service account")
        .untilAsserted(() -> namespace.get("serviceaccounts/default"));
    return namespace;
  }

  String kubectl(String... arguments) {
    return kubectlReading("", arguments);
  }

  private String kubectlReading(String input, String... arguments) {
    return cluster.kubectlReading(
        input,
        Stream.of(api.serverFlags(), List.of("--namespace", name), List.of(arguments))
            .flatMap(List::stream)
            .toArray(String[]::new));
  }

  /**
   * Runs a command of the built jar as the administrator, who has a client certificate and no
   * token.
   */
  String coxswain(String command, String... arguments) {
    return cluster.exec(
        Stream.concat(
                Stream.of(
                    OperatorProcess.JAVA,
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-jar",
                    "target/coxswain.jar",
                    command,
                    "--namespace",
                    name),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  /**
   * Makes the default service account a viewer of jobs and logs, and returns the option that gives
   * its token.
   */
  String viewerToken(Path scratch) throws IOException {
    kubectl(
        "create",
        "role",
        "job-viewer",
        "--verb=get,list",
        "--resource=tfjobs.kubeflow.org,pods/log");
    kubectl(
        "create",
        "rolebinding",
        "job-viewer",
        "--role=job-viewer",
        "--serviceaccount=" + name + ":default");
    return "--token-file="
        + Files.writeString(
            scratch.resolve(name + ".token"), kubectl("create", "token", "default"));
  }

  /** Reads from the core API. The resource is a path such as {@code pods/train-worker-0}. */
  JsonNode get(String resource) {
    return get("v1", resource);
  }

  JsonNode get(String apiVersion, String resource) {
    return Json.parse(getText(apiVersion, resource));
  }

  String getText(String apiVersion, String resource) {
    String root = apiVersion.contains("/") ? "apis" : "api";
    return api.get("/%s/%s/namespaces/%s/%s".formatted(root, apiVersion, name, resource));
  }

  List<String> namesOf(String resource) {
    return namesOf("v1", resource);
  }

  List<String> namesOf(String apiVersion, String resource) {
    return get(apiVersion, resource)
        .path("items")
        .valueStream()
        .map(item -> item.at("/metadata/name").asString())
        .toList();
  }

  SubmittedJob submit(String manifest) {
    JsonNode job = Json.parse(kubectlReading(manifest, "create", "-o", "json", "-f", "-"));
    String plural = job.path("kind").asString().toLowerCase(Locale.ROOT) + "s";
    return new SubmittedJob(
        this,
        job.path("apiVersion").asString(),
        plural + "/" + job.at("/metadata/name").asString());
  }

  RealPod pod(String pod) {
    return new RealPod(this, pod);
  }

  /** Collects the namespace's jobs, pods, Services, events and pod logs for a case's report. */
  String describe() {
    StringBuilder text = new StringBuilder();
    text.append(kubectl("get", CUSTOM_RESOURCES, "-o", "yaml"));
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

  void deleteJobs() {
    kubectl("delete", CUSTOM_RESOURCES, "--all");
  }

  void delete() {
    cluster.kubectl("delete", "namespace", name, "--wait=false");
  }
}

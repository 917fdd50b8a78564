package io.coxswain.bench.comparison;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * No controller at all. The benchmark itself writes each job's pods, Services and one status, which
 * is the least that any controller must write. It watches nothing and decides nothing.
 */
record DirectContender(BenchmarkWorkload workload) implements Contender {
  @Override
  public List<String> command(TestCluster cluster) {
    return List.of();
  }

  @Override
  public int servicesPerJob(int workers) {
    return workload.sharesService() ? 1 : workers;
  }

  @Override
  public void submit(Clients clients, TestNamespace namespace, int jobs, int workers) {
    List<JsonNode> submitted =
        clients.map(
            jobs,
            index ->
                namespace
                    .submit(Manifests.tfJob("job" + index, workers, "ExitCode"))
                    .path("metadata"));
    clients.map(
        jobs * workers,
        index ->
            createReplica(namespace, submitted.get(index / workers), index % workers, workers));
  }

  @Override
  public void podFailed(TestNamespace namespace, String pod, boolean hasLog) {
    if (hasLog) {
      send(namespace, "GET", namespace.core("pods/" + pod + "/log?tailLines=1000"), null);
    }
    JsonNode old = namespace.cluster().call("DELETE", namespace.core("pods/" + pod), null).json();
    ObjectNode replacement = Json.object().set("spec", old.withObject("/spec").without("nodeName"));
    replacement.set(
        "metadata", old.withObject("/metadata").retain("name", "labels", "ownerReferences"));
    namespace.cluster().post(namespace.core("pods"), replacement);
  }

  private String createReplica(TestNamespace namespace, JsonNode job, int index, int workers) {
    String name = Json.text(job, "name");
    if (index == 0) {
      send(namespace, "PATCH", namespace.pathOf(name) + "/status", firstStatus());
    }
    ObjectNode pod = Json.object().set("metadata", metadata(job, index));
    ObjectNode container =
        pod.putObject("spec")
            .put("restartPolicy", "Never")
            .putArray("containers")
            .addObject()
            .put("name", "tensorflow")
            .put("image", "trainer:1");
    container.putArray("ports").addObject().put("name", "tfjob-port").put("containerPort", 2222);
    container
        .putArray("env")
        .addObject()
        .put("name", "TF_CONFIG")
        .put("value", tfConfig(namespace, name, index, workers));
    send(namespace, "POST", namespace.core("pods"), pod);
    if (index < servicesPerJob(workers)) {
      ObjectNode service = Json.object().set("metadata", pod.path("metadata"));
      service.set(
          "spec",
          json(
              "{'clusterIP': 'None', 'ports': [{'port': 2222}], 'selector': %s}",
              pod.at("/metadata/labels")));
      send(namespace, "POST", namespace.core("services"), service);
    }
    return ApiPaths.nameOf(pod);
  }

  /** The answer is not parsed, since nothing needs it. */
  private static void send(TestNamespace namespace, String method, String path, JsonNode body) {
    TestCluster.Answer answer = namespace.cluster().call(method, path, body);
    if (answer.code() >= 300) {
      throw new IllegalStateException(answer.text());
    }
  }

  private static JsonNode firstStatus() {
    return json(
        "{'status': {'startTime': '%1$s', 'replicaStatuses': {'Worker': {}}, 'conditions':"
            + " [{'type': 'Created', 'status': 'True', 'reason': 'TFJobCreated', 'lastUpdateTime':"
            + " '%1$s'}]}}",
        Instant.now().truncatedTo(ChronoUnit.SECONDS));
  }

  private static JsonNode metadata(JsonNode job, int index) {
    String name = Json.text(job, "name");
    ObjectNode metadata = Json.object().put("name", name + "-worker-" + index);
    metadata
        .putObject("labels")
        .put("training.kubeflow.org/operator-name", "tfjob-controller")
        .put("training.kubeflow.org/job-name", name)
        .put("training.kubeflow.org/replica-type", "worker")
        .put("training.kubeflow.org/replica-index", Integer.toString(index));
    metadata
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", "kubeflow.org/v1")
        .put("kind", "TFJob")
        .put("name", name)
        .put("uid", Json.text(job, "uid"))
        .put("controller", true)
        .put("blockOwnerDeletion", true);
    return metadata;
  }

  private static String tfConfig(TestNamespace namespace, String job, int index, int workers) {
    ObjectNode config = Json.object();
    ArrayNode hosts = config.putObject("cluster").putArray("worker");
    for (int peer = 0; peer < workers; peer++) {
      hosts.add(job + "-worker-" + peer + "." + namespace.name() + ".svc:2222");
    }
    config.putObject("task").put("type", "worker").put("index", index);
    return Json.write(config);
  }
}

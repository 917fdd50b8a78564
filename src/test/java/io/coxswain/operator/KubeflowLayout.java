package io.coxswain.operator;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stores a job and its children as Kubeflow Training Operator 1.9 leaves them. It uses none of the
 * product's names or manifests, so that a drift from that layout shows.
 */
final class KubeflowLayout {
  static final String THEN = "2025-01-02T03:04:05Z";

  private final TestNamespace namespace;
  private final JsonNode job;
  private final String name;
  private final String kind;

  KubeflowLayout(TestNamespace namespace, ObjectNode manifest) {
    this.kind = Json.text(manifest, "kind");
    this.namespace = namespace.of(kind);
    this.job = this.namespace.submit(manifest);
    this.name = ApiPaths.nameOf(job);
  }

  /** Adds a running pod and its Service. */
  KubeflowLayout replica(String role, int index, String restartPolicy) {
    boolean tensorflow = kind.equals("TFJob");
    String pod = name + "-" + role + "-" + index;
    String port = kind.toLowerCase(Locale.ROOT) + "-port";
    int number = tensorflow ? 2222 : 23456;
    ObjectNode labels =
        json(
            "{'%1$s/operator-name': '%2$s-controller', '%1$s/job-name': '%3$s',"
                + " '%1$s/replica-type': '%4$s', '%1$s/replica-index': '%5$d'}",
            "training.kubeflow.org", kind.toLowerCase(Locale.ROOT), name, role, index);
    ObjectNode podLabels = labels.deepCopy();
    if (role.equals("worker") && index == 0) {
      podLabels.put("training.kubeflow.org/job-role", "master");
    }
    create(
        namespace.core("pods"),
        pod,
        podLabels,
        json(
            "{'restartPolicy': '%s', 'containers': [{'name': '%s', 'image': 'trainer:1', 'ports':"
                + " [{'name': '%s', 'containerPort': %d}]}]}",
            restartPolicy, tensorflow ? "tensorflow" : "pytorch", port, number));
    create(
        namespace.core("services"),
        pod,
        labels,
        json(
            "{'clusterIP': 'None', 'selector': %s, 'ports': [{'name': '%s', 'port': %d}]}",
            labels, port, number));
    namespace.run(pod);
    return this;
  }

  /** Adds a HorizontalPodAutoscaler, which Kubeflow's operator gives no labels. */
  KubeflowLayout autoscaler(int maxReplicas) {
    create(
        ApiPaths.collection(ChildKind.AUTOSCALER.kind(), namespace.name()),
        name,
        Json.object(),
        json(
            "{'minReplicas': 1, 'maxReplicas': %d, 'scaleTargetRef': {'apiVersion':"
                + " 'kubeflow.org/v1', 'kind': '%s', 'name': '%s'}}",
            maxReplicas, kind, name));
    return this;
  }

  /** Each condition reads like {@code Running=True}, and follows {@code Created}. */
  void status(String replicaStatuses, String... conditions) {
    ObjectNode status =
        json("{'startTime': '%s', 'replicaStatuses': " + replicaStatuses + "}", THEN);
    Stream.concat(Stream.of("Created=True"), Arrays.stream(conditions))
        .map(condition -> condition.split("=", -1))
        .map(
            parts ->
                json(
                    "{'type': '%1$s', 'status': '%2$s', 'reason': '%3$s%1$s', 'message': 'As it"
                        + " was', 'lastUpdateTime': '%4$s', 'lastTransitionTime': '%4$s'}",
                    parts[0], parts[1], kind, THEN))
        .forEach(status.withArray("conditions")::add);
    namespace
        .cluster()
        .patch(namespace.pathOf(name) + "/status", Json.object().set("status", status));
  }

  private void create(String collection, String child, JsonNode labels, JsonNode spec) {
    namespace
        .cluster()
        .post(
            collection,
            json(
                "{'metadata': {'name': '%s', 'labels': %s, 'ownerReferences': [{'apiVersion':"
                    + " 'kubeflow.org/v1', 'kind': '%s', 'name': '%s', 'uid': '%s', 'controller':"
                    + " true, 'blockOwnerDeletion': true}]}, 'spec': %s}",
                child, labels, kind, name, ApiPaths.uidOf(job), spec));
  }
}

package io.coxswain.testing;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One test's namespace. It submits and reads jobs as a user would, and reports the status of their
 * pods as a kubelet would.
 */
public record TestNamespace(TestCluster cluster, String name, ResourceKind kind) {
  /** The same namespace, for jobs of another kind. */
  public TestNamespace of(String otherKind) {
    return new TestNamespace(
        cluster, name, FrameworkRegistry.named(otherKind).orElseThrow().kind());
  }

  /** The path of something in the core API, such as {@code pods/j-worker-0}. */
  public String core(String path) {
    return "/api/v1/namespaces/" + name + "/" + path;
  }

  public String pathOf(String job) {
    return ApiPaths.object(kind, name, job);
  }

  public JsonNode submit(JsonNode job) {
    return cluster.post(ApiPaths.collection(kind, name), job);
  }

  /**
   * Submits a job, waits for its pods, marks them as running, and waits until the job is Running.
   */
  public void start(JsonNode job, int pods) {
    String jobName = ApiPaths.nameOf(submit(job));
    awaitPods(jobName, pods).keySet().forEach(this::run);
    await(jobName, JobState.RUNNING);
  }

  public JsonNode job(String job) {
    return cluster.find(pathOf(job));
  }

  public JobStatus status(String job) {
    return Json.read(
        FrameworkRegistry.of(kind).statusFormat().read(job(job).path("status")), JobStatus.class);
  }

  public JobStatus await(String job, JobState state) {
    AtomicReference<JobStatus> seen = new AtomicReference<>();
    eventually(
        () -> {
          seen.set(status(job));
          assertThat(seen.get().conditions()).isNotEmpty();
          assertThat(seen.get().state()).as(seen.get().cause()).isEqualTo(state);
        });
    return seen.get();
  }

  public void awaitCause(String job, String... words) {
    eventually(() -> assertThat(status(job).cause()).contains(words));
  }

  /** The objects of a collection, by name. */
  public Map<String, JsonNode> list(String path) {
    Map<String, JsonNode> objects = new TreeMap<>();
    cluster.get(path).path("items").forEach(item -> objects.put(ApiPaths.nameOf(item), item));
    return objects;
  }

  public Map<String, JsonNode> pods(String job) {
    return list(core("pods?labelSelector=" + ApiPaths.encode(Labels.JOB + "=" + job)));
  }

  public Map<String, JsonNode> awaitPods(String job, int count) {
    AtomicReference<Map<String, JsonNode>> seen = new AtomicReference<>();
    eventually(() -> assertThat(seen.updateAndGet(unused -> pods(job)).keySet()).hasSize(count));
    return seen.get();
  }

  public JsonNode pod(String pod) {
    return cluster.find(core("pods/" + pod));
  }

  /** The pod's UID, or an empty string if the pod does not exist. */
  public String uidOf(String pod) {
    return ApiPaths.uidOf(pod(pod));
  }

  public void awaitReplacement(String pod, String oldUid) {
    eventually(() -> assertThat(uidOf(pod)).isNotIn("", oldUid));
  }

  /** The reasons of the events about a job. */
  public List<String> events(String job) {
    return list(core("events?fieldSelector=" + ApiPaths.encode("involvedObject.name=" + job)))
        .values()
        .stream()
        .map(event -> Json.text(event, "reason"))
        .toList();
  }

  /** Reports that the pod is running and ready. */
  public void run(String pod) {
    report(pod, "Running", json("{'running': {'startedAt': '%s'}}", now()));
  }

  /** Reports that all of the pod's containers exited with this code, and returns the pod's UID. */
  public String exit(String pod, int code) {
    ObjectNode state =
        json(
            "{'terminated': {'exitCode': %d, 'reason': '%s', 'finishedAt': '%s'}}",
            code, code == 0 ? "Completed" : "Error", now());
    return report(pod, code == 0 ? "Succeeded" : "Failed", state);
  }

  /** The path of the Leases of the operators that serve this namespace. */
  public String leases() {
    return "/apis/coordination.k8s.io/v1/namespaces/" + name + "/leases";
  }

  /**
   * Deletes the Leases, so that the next operator need not wait for those of killed operators to
   * expire.
   */
  public void deleteLeases() {
    cluster.delete(leases());
  }

  /** Creates a service account with no permissions, and returns a token for it. */
  public String account(String account) {
    cluster.call("POST", core("serviceaccounts"), json("{'metadata': {'name': '%s'}}", account));
    return Json.text(
        cluster
            .post(core("serviceaccounts/" + account + "/token"), json("{'spec': {}}"))
            .path("status"),
        "token");
  }

  /** Creates a Role with these rules and binds it to the service account of the same name. */
  public void grant(String account, String rules) {
    String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + name;
    cluster.post(
        rbac + "/roles", json("{'metadata': {'name': '%s'}, 'rules': " + rules + "}", account));
    cluster.post(
        rbac + "/rolebindings",
        json(
            "{'metadata': {'name': '%1$s'}, 'roleRef': {'kind': 'Role', 'name': '%1$s'},"
                + " 'subjects': [{'kind': 'ServiceAccount', 'name': '%1$s'}]}",
            account));
  }

  /** Waits until the API server enforces a change to a service account's permissions on pods. */
  public void awaitRight(String account, String verb, boolean allowed) {
    JsonNode review =
        json(
            "{'spec': {'user': 'system:serviceaccount:%1$s:%2$s', 'resourceAttributes':"
                + " {'namespace': '%1$s', 'resource': 'pods', 'verb': '%3$s'}}}",
            name, account, verb);
    String path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    eventually(
        () ->
            assertThat(cluster.post(path, review).at("/status/allowed").asBoolean(false))
                .isEqualTo(allowed));
  }

  private String report(String pod, String phase, JsonNode state) {
    boolean ready = phase.equals("Running");
    ObjectNode status =
        json(
            "{'phase': '%s', 'conditions': [{'type': 'Ready', 'status': '%s'}]}",
            phase, ready ? "True" : "False");
    for (JsonNode container : pod(pod).at("/spec/containers")) {
      status
          .withArray("containerStatuses")
          .add(
              json(
                  "{'name': '%s', 'image': 'trainer:1', 'imageID': '', 'ready': %s, 'restartCount':"
                      + " 0, 'state': %s}",
                  Json.text(container, "name"), ready, state));
    }
    return ApiPaths.uidOf(
        cluster.patch(core("pods/" + pod + "/status"), Json.object().set("status", status)));
  }

  private static Instant now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS);
  }
}

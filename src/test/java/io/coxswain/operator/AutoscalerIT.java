package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.trainingjob.TrainingJobs;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ScaleStatus;
import io.coxswain.testing.Await;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs an elastic job on a node with eight GPUs. No pod or node of another test has any, so the
 * cluster can be shared.
 */
class AutoscalerIT {
  private static final String ALL_PODS = "^GET /api/v1/pods\\?";

  private final TestCluster cluster = TestCluster.shared();
  private final TestNamespace ns = cluster.namespace().of("TrainingJob");
  private final TestNamespace neighbours = cluster.namespace();
  private final String node = "gpus-" + ns.name();

  @BeforeEach
  void addFirstNode() {
    addNode(node, 8);
  }

  private void addNode(String name, int gpus) {
    cluster.post("/api/v1/nodes", json("{'metadata': {'name': '%s'}}", name));
    cluster.patch(
        "/api/v1/nodes/" + name + "/status",
        json(
            "{'status': {'allocatable': {'cpu': '1000', 'memory': '1Ti', 'pods': '100k',"
                + " 'nvidia.com/gpu': '%s'}, 'conditions': [{'type': 'Ready', 'status':"
                + " 'True'}]}}",
            gpus));
    // Admission taints a new node as not ready.
    cluster.patch("/api/v1/nodes/" + name, json("{'spec': {'taints': null}}"));
  }

  @AfterEach
  void removeNode() {
    cluster.delete("/api/v1/nodes/" + node);
  }

  @Test
  void aJobTakesEveryGpuKeepsThemOverACrashAndGivesWayToAWaitingPod() {
    try (FaultProxy proxy = new FaultProxy(cluster)) {
      try (CoxswainProcess operator =
          CoxswainProcess.run(TestTimings.SHORT, proxy.kubeconfig(), "--namespace=" + ns.name())) {
        aFixedJobNeedsNoWatchOnAllPods(proxy);
        grow();
        assertThat(proxy.seen(ALL_PODS)).isNotEmpty();
        assertThat(operator.log()).doesNotContain("WARN", "ERROR");
      }
      ns.deleteLeases();
      try (EmbeddedOperator operator =
          EmbeddedOperator.launch(TestTimings.SHORT, ns, proxy.kubeconfig()).ready()) {
        theLastTrainerIsStillReplaced();
        giveWay();
        theWatchOnAllPodsEndsWithTheJob(proxy, operator);
        assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
      }
    }
  }

  @Test
  void aJobShrinksAtOnceForALostNodeAndGrowsOnlyIntoOneThatHasNotBeenDown() {
    String fresh = node + "-new";
    try (EmbeddedOperator operator =
        EmbeddedOperator.launch(TestTimings.SHORT, ns, cluster.kubeconfig()).ready()) {
      addNode(node + "-flaky", 2);
      submit("j", "trainer: {max-instance: 20, resources: {limits: {nvidia.com/gpu: 1}}}");
      eventually(() -> assertThat(trainers()).hasSize(10));
      trainers().forEach(ns::run);

      setReady(node + "-flaky", "Unknown");
      eventually(() -> assertThat(trainers()).hasSize(8));
      setReady(node + "-flaky", "True");
      addNode(fresh, 1);

      eventually(() -> assertThat(sizes()).hasSize(3));
      assertThat(sizes()).containsExactly(10, 8, 9);
      assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
    } finally {
      List.of(fresh, node + "-flaky")
          .forEach(name -> cluster.call("DELETE", "/api/v1/nodes/" + name, null));
      cluster.delete(ns.core("pods"));
    }
  }

  @Test
  void aHungCredentialPluginStopsNeitherTheAutoscalerNorTheMetrics(@TempDir Path directory)
      throws IOException {
    String version = "client.authentication.k8s.io/v1";
    ObjectNode user = json("{'exec': {'apiVersion': '%s', 'command': 'sh'}}", version);
    // It answers once. After that it hangs for as long as the directory exists.
    user.withArray("/exec/args")
        .add("-c")
        .add(
            "mkdir \"$0/ran\" && exec echo \"$1\"; touch \"$0/hung\"; while [ -d \"$0\" ]; do sleep"
                + " 1; done")
        .add(directory.toString())
        .add(
            Json.write(
                json("{'apiVersion': '%s', 'status': {'token': '%s'}}", version, cluster.token())));
    try (FaultProxy proxy = new FaultProxy(cluster);
        CoxswainProcess operator =
            CoxswainProcess.run(
                TestTimings.SHORT,
                cluster.kubeconfig(proxy.address(), user),
                "--namespace=" + ns.name())) {
      proxy.on("^PUT .*/leases/", 1, FaultProxy.Fault.answer(401, "Unauthorized"));
      eventually(() -> assertThat(directory.resolve("hung")).exists());

      submit("j", "trainer: {max-instance: 12, resources: {limits: {nvidia.com/gpu: 1}}}");
      eventually(() -> assertThat(trainers()).hasSize(8));
      URLConnection metrics =
          URI.create("http://127.0.0.1:" + operator.httpPort() + "/metrics")
              .toURL()
              .openConnection();
      metrics.setReadTimeout((int) Await.LIMIT.toMillis());
      try (InputStream text = metrics.getInputStream()) {
        assertThat(text).asString(UTF_8).contains("coxswain_");
      }
      assertThat(operator.log()).as("the plugin still hangs").doesNotContain("did not end");
    } finally {
      cluster.delete(ns.core("pods"));
    }
  }

  private void setReady(String name, String status) {
    cluster.patch(
        "/api/v1/nodes/" + name + "/status",
        json("{'status': {'conditions': [{'type': 'Ready', 'status': '%s'}]}}", status));
  }

  private void aFixedJobNeedsNoWatchOnAllPods(FaultProxy proxy) {
    submit("fixed", "trainer: {min-instance: 1}");
    ns.await("fixed", JobState.RUNNING);
    assertThat(proxy.seen(ALL_PODS)).isEmpty();
  }

  private void grow() {
    submit("j", "trainer: {max-instance: 12, resources: {limits: {nvidia.com/gpu: 1}}}");

    eventually(() -> assertThat(trainers()).hasSize(8));
    awaitPhase("scaling");
    trainers().forEach(ns::run);
    awaitPhase("running");
    assertThat(sizes()).containsExactly(8);
    eventually(() -> assertThat(ns.events("j")).contains("Resized"));
  }

  private void theLastTrainerIsStillReplaced() {
    String uid = ns.uidOf("j-trainer-7");
    cluster.delete(ns.core("pods/j-trainer-7"));

    ns.awaitReplacement("j-trainer-7", uid);
    ns.run("j-trainer-7");
    ns.await("j", JobState.RUNNING);
    assertThat(sizes()).containsExactly(8);
  }

  private void giveWay() {
    int restarts = ns.status("j").recovery().restarts();
    cluster.post(
        neighbours.core("pods"),
        json(
            "{'metadata': {'name': 'web'}, 'spec': {'containers': [{'name': 'web', 'image':"
                + " 'web:1', 'resources': {'limits': {'nvidia.com/gpu': '3'}}}]}}"));

    eventually(() -> assertThat(trainers()).hasSize(5).last().isEqualTo("j-trainer-4"));
    awaitPhase("running");
    assertThat(sizes()).containsExactly(8, 5);
    assertThat(ns.status("j").recovery().restarts()).isEqualTo(restarts);
    eventually(
        () ->
            assertThat(ns.job("j").at("/status/scale_records").findValuesAsString("additional"))
                .containsExactly("6", "-3"));
    cluster.delete(neighbours.core("pods/web"));
  }

  /** Cuts the watches to find out, because a watch that is still wanted would come back. */
  private void theWatchOnAllPodsEndsWithTheJob(FaultProxy proxy, EmbeddedOperator operator) {
    trainers().forEach(trainer -> ns.exit(trainer, 0));
    awaitPhase("succeeded");
    operator.awaitLog("No longer watching");

    List<String> requests = proxy.seen(ALL_PODS);
    proxy.cutWatches();
    submit("later", "trainer: {min-instance: 1}");
    ns.await("later", JobState.RUNNING);
    assertThat(proxy.seen(ALL_PODS)).isEqualTo(requests);
  }

  /** Submits a job, and runs its master, its pserver and its first trainers as they appear. */
  private void submit(String name, String changes) {
    ObjectNode job = TrainingJobs.manifest(changes);
    job.putObject("metadata").put("name", name);
    ns.submit(job);
    int trainers = job.at("/spec/trainer/min-instance").asInt();
    for (int pods : List.of(1, 2, 2 + trainers)) {
      ns.awaitPods(name, pods).keySet().forEach(ns::run);
    }
  }

  private List<String> trainers() {
    return List.copyOf(ns.list(ns.core("pods?labelSelector=paddle-job%3Dj")).keySet());
  }

  private List<Integer> sizes() {
    return ns.status("j").recovery().scaleOrUnset().history().stream()
        .map(ScaleStatus.Change::to)
        .toList();
  }

  private void awaitPhase(String phase) {
    eventually(() -> assertThat(Json.text(ns.job("j").path("status"), "phase")).isEqualTo(phase));
  }
}

package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The scale subresource, and the HorizontalPodAutoscaler that uses it for an elastic PyTorchJob.
 */
class ScaleIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace().of("PyTorchJob");
  private static final String CPU =
      "[{'type': 'Resource', 'resource': {'name': 'cpu', 'target': {'type': 'Utilization',"
          + " 'averageUtilization': 80}}}]";

  private static EmbeddedOperator operator;

  @BeforeAll
  static void start() {
    operator =
        EmbeddedOperator.launch(TestTimings.SHORT, CLUSTER.kubeconfig(), "namespace: " + NS.name())
            .ready();
  }

  @AfterAll
  static void stop() {
    operator.close();
    assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
  }

  @ParameterizedTest
  @CsvSource({"PyTorchJob, pytorch", "PaddleJob, paddle", "JAXJob, jax"})
  void workersFollowTheScaleAndAShrinkIsNoFailure(String kind, String name) {
    TestNamespace ns = NS.of(kind);
    String scale = ns.pathOf(name) + "/scale";
    ns.start(job(kind, name, name), 2);

    CLUSTER.patch(scale, json("{'spec': {'replicas': 4}}"));
    Set<String> pods = ns.awaitPods(name, 4).keySet();
    pods.forEach(ns::run);
    eventually(() -> assertThat(CLUSTER.get(scale).at("/status/replicas").asInt(0)).isEqualTo(4));
    String selector = ApiPaths.encode(CLUSTER.get(scale).at("/status/selector").asString());
    assertThat(ns.list(ns.core("pods?labelSelector=" + selector))).containsOnlyKeys(pods);

    CLUSTER.patch(scale, json("{'spec': {'replicas': 1}}"));
    assertThat(ns.awaitPods(name, 1)).containsOnlyKeys(name + "-worker-0");
    eventually(() -> assertThat(CLUSTER.get(scale).at("/status/replicas").asInt(0)).isOne());
    assertThat(ns.await(name, JobState.RUNNING).recovery().restarts()).isZero();
  }

  @Test
  void theAutoscalerFollowsThePolicyAndLastsOnlyWhileTheJobRuns() {
    JsonNode job = NS.submit(elastic("hpa"));
    awaitAutoscaler("hpa", 4);
    JsonNode autoscaler = autoscaler("hpa");
    assertThat(autoscaler.at("/metadata/ownerReferences/0/uid")).isEqualTo(job.at("/metadata/uid"));
    assertThat(autoscaler.at("/spec/metrics")).isEqualTo(job.at("/spec/elasticPolicy/metrics"));
    assertThat(autoscaler.at("/spec/scaleTargetRef"))
        .isEqualTo(json("{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'name': 'hpa'}"));

    edit("hpa", "{'elasticPolicy': {'maxReplicas': 6}}");
    awaitAutoscaler("hpa", 6);
    assertThat(ApiPaths.uidOf(autoscaler("hpa"))).isEqualTo(ApiPaths.uidOf(autoscaler));

    edit("hpa", "{'runPolicy': {'suspend': true}}");
    awaitNoAutoscaler("hpa");
    NS.awaitPods("hpa", 0);
    edit("hpa", "{'runPolicy': {'suspend': false}}");
    awaitAutoscaler("hpa", 6);

    NS.awaitPods("hpa", 2);
    NS.exit("hpa-worker-1", 0);
    NS.await("hpa", JobState.SUCCEEDED);
    awaitNoAutoscaler("hpa");
  }

  @Test
  void theAutoscalerIsRestoredIfDeletedAndGoesWithTheMetrics() {
    NS.submit(elastic("unmeasured"));
    awaitAutoscaler("unmeasured", 4);

    CLUSTER.delete(pathOfAutoscaler("unmeasured"));
    awaitAutoscaler("unmeasured", 4);

    edit("unmeasured", "{'elasticPolicy': {'metrics': null}}");
    awaitNoAutoscaler("unmeasured");
  }

  private static ObjectNode job(String kind, String framework, String name) {
    return json(
        "{'apiVersion': 'kubeflow.org/v1', 'kind': '%s', 'metadata': {'name': '%s'}, 'spec':"
            + " {'%sReplicaSpecs': {'Worker': %s}}}",
        kind, name, framework, role(framework, 2, "OnFailure"));
  }

  private static ObjectNode elastic(String name) {
    ObjectNode job = job("PyTorchJob", "pytorch", name);
    job.withObject("/spec")
        .set("elasticPolicy", json("{'minReplicas': 1, 'maxReplicas': 4, 'metrics': " + CPU + "}"));
    return job;
  }

  private static void edit(String job, String spec) {
    CLUSTER.patch(NS.pathOf(job), json("{'spec': " + spec + "}"));
  }

  private static void awaitAutoscaler(String job, int maxReplicas) {
    eventually(
        () -> assertThat(autoscaler(job).at("/spec/maxReplicas").asInt(0)).isEqualTo(maxReplicas));
  }

  private static void awaitNoAutoscaler(String job) {
    eventually(() -> assertThat(autoscaler(job).isMissingNode()).isTrue());
  }

  private static JsonNode autoscaler(String job) {
    return CLUSTER.find(pathOfAutoscaler(job));
  }

  private static String pathOfAutoscaler(String job) {
    return ApiPaths.object(ChildKind.AUTOSCALER.kind(), NS.name(), job);
  }
}

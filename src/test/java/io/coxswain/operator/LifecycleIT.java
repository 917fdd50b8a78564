package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.independentWorkers;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.with;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks the effects of the planner's decisions on a real API server. */
class LifecycleIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();

  private static FaultProxy proxy;
  private static CoxswainProcess operator;

  @BeforeAll
  static void start() {
    proxy = new FaultProxy(CLUSTER);
    operator =
        CoxswainProcess.run(TestTimings.SHORT, proxy.kubeconfig(), "--namespace=" + NS.name());
  }

  @AfterAll
  static void stop() {
    operator.close();
    proxy.close();
    assertThat(operator.log()).doesNotContain("ERROR");
  }

  @Test
  void aJobRunsToSuccessAndThenCostsNoWrites() {
    NS.start(
        withRunPolicy(independentWorkers("whole", 3, "Never"), "{'cleanPodPolicy': 'Running'}"), 3);
    NS.exit("whole-worker-0", 0);

    assertThat(NS.await("whole", JobState.SUCCEEDED).completionTime()).isNotNull();
    assertThat(NS.awaitPods("whole", 1)).containsOnlyKeys("whole-worker-0");
    eventually(
        () ->
            assertThat(NS.events("whole"))
                .containsExactlyInAnyOrder(
                    "SuccessfulCreatePod",
                    "ExitedWithCode",
                    "TFJobSucceeded",
                    "SuccessfulDeletePod"));
    assertThat(NS.list(NS.core("services")))
        .containsKey("whole-worker-0")
        .doesNotContainKeys("whole-worker-1", "whole-worker-2");

    List<String> writes = proxy.seen("^(PUT|DELETE) .*/whole");
    CLUSTER.patch(NS.pathOf("whole"), json("{'metadata': {'labels': {'touched': 'yes'}}}"));
    NS.start(tfJob("later", 1, "Never"), 1);
    assertThat(proxy.seen("^(PUT|DELETE) .*/whole")).isEqualTo(writes);
  }

  /** docs/performance.md gives the reason for each of these requests. */
  @Test
  void aSmallJobsLifeTakesTheseRequestsAndNoOthers() {
    TestNamespace small = CLUSTER.namespace();
    try (FaultProxy own = new FaultProxy(CLUSTER);
        EmbeddedOperator quiet =
            EmbeddedOperator.launch(small, own.kubeconfig(), "gc: {ttl-after-success: 0s}")
                .ready()) {
      small.submit(tfJob("first", 1, "Never"));
      eventually(() -> assertThat(small.events("first")).hasSize(1));
      small.await("first", JobState.PENDING);
      String aboutJobs = "/namespaces/" + small.name() + "/(?!leases|.*watch=)";
      int before = own.seen(aboutJobs).size();

      small.submit(tfJob("small", 1, "Never"));
      small.await("small", JobState.PENDING);
      small.run("small-worker-0");
      small.await("small", JobState.RUNNING);
      small.exit("small-worker-0", 0);
      eventually(
          () ->
              assertThat(small.events("small"))
                  .containsExactlyInAnyOrder(
                      "SuccessfulCreatePod",
                      "ExitedWithCode",
                      "TFJobSucceeded",
                      "SuccessfulDeleteJob"));

      assertThat(
              own.seen(aboutJobs).stream()
                  .skip(before)
                  .map(line -> line.replaceAll(" .*/" + small.name() + "/|\\?.*", " ").strip()))
          .containsExactlyInAnyOrder(
              "POST services",
              "POST pods",
              "PUT tfjobs/small/status",
              "PUT tfjobs/small/status",
              "PUT tfjobs/small/status",
              "DELETE tfjobs/small",
              "POST events",
              "POST events",
              "POST events",
              "POST events");
      assertThat(quiet.log()).noneMatch(line -> line.startsWith("ERROR"));
    }
  }

  @Test
  void aTemplatePassesThroughWhole() {
    ObjectNode job = tfJob("template", 2, "Never");
    ObjectNode pod = job.withObject("/spec/tfReplicaSpecs/Worker/template/spec");
    pod.set(
        "securityContext",
        json(
            "{'runAsUser': 1000, 'sysctls': [{'name': 'net.ipv4.tcp_syncookies', 'value': '1'}]}"));
    pod.withObject("/containers/0")
        .withArray("env")
        .add(json("{'name': 'Z', 'value': 'é\\n'}"))
        .add(json("{'name': 'A', 'value': '$(Z)'}"));
    NS.submit(job);

    JsonNode spec = NS.awaitPods("template", 2).get("template-worker-1").path("spec");
    assertThat(spec.path("securityContext")).isEqualTo(pod.path("securityContext"));
    assertThat(spec.at("/containers/0/env").findValuesAsString("name"))
        .containsExactly("Z", "A", "TF_CONFIG", "COXSWAIN_ATTEMPT");
    assertThat(spec.at("/containers/0/env/0/value").asString()).isEqualTo("é\n");
  }

  @Test
  void aPodThatTheServerCallsInvalidFailsAJobThatHasNotStarted() {
    ObjectNode job = tfJob("invalid", 2, "Never");
    job.withObject("/spec/tfReplicaSpecs/Worker/template/spec/containers/0")
        .withArray("volumeMounts")
        .add(json("{'name': 'nowhere', 'mountPath': '/data'}"));
    NS.submit(job);

    assertThat(NS.await("invalid", JobState.FAILED).cause())
        .contains("volumeMounts[0].name", "nowhere");
  }

  @Test
  void anEditThatMakesPodsInvalidOnlyHoldsReplacementsBack() {
    NS.start(tfJob("edited", 2, "ExitCode"), 2);
    String edit =
        "{'spec': {'tfReplicaSpecs': {'Worker': {'template': {'spec': {'dnsPolicy': '%s'}}}}}}";
    CLUSTER.patch(NS.pathOf("edited"), json(edit, "Sometimes"));
    String failed = NS.exit("edited-worker-1", 137);

    NS.awaitCause("edited", "invalid", "Sometimes");
    CLUSTER.patch(NS.pathOf("edited"), json(edit, "Default"));
    NS.awaitReplacement("edited-worker-1", failed);
    assertThat(NS.status("edited").recovery().retries()).isOne();
  }

  @Test
  void anUnrelatedPodWithAReplicasNameIsLeftAlone() {
    String unrelated =
        ApiPaths.uidOf(
            CLUSTER.post(
                NS.core("pods"),
                json(
                    "{'metadata': {'name': 'taken-worker-0'}, 'spec': {'containers': [{'name':"
                        + " 'web', 'image': 'web:1'}]}}")));
    NS.submit(tfJob("taken", 2, "Never"));

    NS.awaitCause("taken", "name", "taken-worker-0");
    assertThat(NS.uidOf("taken-worker-0")).isEqualTo(unrelated);
    CLUSTER.delete(NS.core("pods/taken-worker-0"));
    NS.awaitPods("taken", 2);
  }

  @Test
  void aFailedPodThatIsDeletedAtOnceIsStillAFailure() {
    NS.start(independentWorkers("swept", 2, "Never"), 2);
    NS.exit("swept-worker-1", 3);
    CLUSTER.delete(NS.core("pods/swept-worker-1"));

    assertThat(NS.await("swept", JobState.FAILED).cause())
        .contains("swept-worker-1", "exit code 3");
  }

  @Test
  void aPodOnALostNodeIsForcedOutAtNoCost() {
    String node = "node-" + NS.name();
    CLUSTER.post("/api/v1/nodes", json("{'metadata': {'name': '%s'}}", node));
    NS.start(
        with(
            withRunPolicy(tfJob("lost", 2, "Never"), "{'backoffLimit': 0}"),
            "lost-node-timeout",
            "1s"),
        2);
    String pod = NS.uidOf("lost-worker-1");
    CLUSTER.post(
        NS.core("pods/lost-worker-1/binding"),
        json("{'metadata': {'name': 'lost-worker-1'}, 'target': {'name': '%s'}}", node));

    CLUSTER.patch(
        "/api/v1/nodes/" + node + "/status",
        json("{'status': {'conditions': [{'type': 'Ready', 'status': 'Unknown'}]}}"));

    NS.awaitReplacement("lost-worker-1", pod);
    assertThat(NS.status("lost").recovery().history())
        .singleElement()
        .satisfies(restart -> assertThat(restart.node()).isEqualTo(node))
        .matches(restart -> !restart.charged());
    CLUSTER.delete("/api/v1/nodes/" + node);
  }

  @Test
  void aJobThatLogsIsAskedThroughOnePodAndStallsOnlyWhenAllFallSilent() {
    AtomicReference<Instant> silentSince = new AtomicReference<>();
    FaultProxy.Rule logs =
        proxy.on(
            "/pods/chatty-.*/log",
            Fault.replyOk(
                () -> requireNonNullElse(silentSince.get(), Instant.now()) + " step 1\n"));
    NS.start(with(tfJob("chatty", 6, "Never"), "stall-timeout", "2s"), 6);
    String first = NS.uidOf("chatty-worker-5");

    logs.awaitHits(3);
    assertThat(proxy.seen("/pods/chatty-.*/log"))
        .allMatch(request -> request.contains("chatty-worker-0"));
    silentSince.set(Instant.now());

    NS.awaitReplacement("chatty-worker-5", first);
    assertThat(NS.status("chatty").cause()).contains("stalled");
    assertThat(NS.status("chatty").recovery().retries()).isOne();
  }

  @Test
  void aLogThatCannotBeReadIsNoStall() {
    proxy.on("/pods/mute-.*/log", Fault.answer(500, "the kubelet is unreachable"));
    NS.start(with(tfJob("mute", 1, "Never"), "stall-timeout", "1s"), 1);

    NS.awaitCause("mute", "cannot be checked", "the kubelet is unreachable");
    assertThat(NS.status("mute").recovery().restarts()).isZero();
  }

  @Test
  void anElasticJobsAutoscalerFollowsItsSpecAndEndsWithIt() {
    TestNamespace jobs = NS.of("PyTorchJob");
    String autoscaler = ApiPaths.object(ChildKind.AUTOSCALER.kind(), NS.name(), "elastic");
    jobs.start(
        json(
            "{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'metadata': {'name':"
                + " 'elastic'}, 'spec': {'pytorchReplicaSpecs': {'Worker': %s}, 'elasticPolicy':"
                + " {'minReplicas': 1, 'maxReplicas': 3, 'metrics': [{'type': 'Resource',"
                + " 'resource': {'name': 'cpu', 'target': {'type': 'Utilization',"
                + " 'averageUtilization': 80}}}]}}}",
            Manifests.role("pytorch", 1, "OnFailure")),
        1);
    eventually(
        () -> assertThat(CLUSTER.find(autoscaler).at("/spec/maxReplicas").asInt(0)).isEqualTo(3));

    CLUSTER.patch(jobs.pathOf("elastic"), json("{'spec': {'elasticPolicy': {'maxReplicas': 5}}}"));
    eventually(
        () -> assertThat(CLUSTER.find(autoscaler).at("/spec/maxReplicas").asInt(0)).isEqualTo(5));

    jobs.exit("elastic-worker-0", 0);
    eventually(() -> assertThat(CLUSTER.find(autoscaler).isMissingNode()).isTrue());
    assertThat(proxy.seen("^PATCH .*/horizontalpodautoscalers/")).hasSize(1);
  }
}

package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.OddObjects.Odd;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Fuzz;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.coxswain.text.MessageText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An operator with a small heap keeps serving other jobs, whatever objects the API server stores.
 */
class OddObjectsIT {
  private static final int ODD_BETWEEN_ORDINARY = 10;

  private int ordinaryJobs;

  @Test
  void anOrdinaryJobIsServedBesideOddObjectsAndAfterARestart() {
    Fuzz.times(
        1,
        random -> {
          try (TestCluster cluster = TestCluster.start(FrameworkRegistry.ALL)) {
            serveBesideOddObjects(cluster.namespace(), random);
          }
        });
  }

  @Test
  void aStartAmongLargeJobsNeedsNoMoreMemoryThanServingThem() {
    try (TestCluster cluster =
        TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()))) {
      TestNamespace jobs = cluster.namespace();
      for (int count = 0; count < 125; count++) {
        ObjectNode job =
            Manifests.withRunPolicy(tfJob("large-" + count, 1, "Never"), "{'suspend': true}");
        job.withArray("/spec/tfReplicaSpecs/Worker/template/spec/containers/0/args")
            .add("x".repeat(700_000));
        store(jobs, job);
      }
      try (CoxswainProcess operator = start(jobs)) {
        serveOrdinaryJob(jobs, operator);
        assertThat(causes(operator)).hasSize(126);
      }
    }
  }

  private void serveBesideOddObjects(TestNamespace jobs, Random random) {
    OddObjects odd = new OddObjects(random);
    List<ObjectNode> refused = odd.jobsPastALimit();
    List<ObjectNode> strange = odd.jobsWithinTheLimits();
    List<Odd> damaged = odd.jobsWithAnOddStatus();
    List<Runnable> steps = new ArrayList<>();
    refused.forEach(job -> steps.add(() -> store(jobs, job)));
    strange.forEach(job -> steps.add(() -> store(jobs, job)));
    damaged.forEach(job -> steps.add(() -> store(jobs, collectionOf(jobs, job.manifest()), job)));
    String owner = ApiPaths.nameOf(strange.get(0));
    odd.pods(owner).forEach(pod -> steps.add(() -> store(jobs, jobs.core("pods"), pod)));
    steps.add(
        () -> {
          ObjectNode pod = odd.podThatNeverStops(owner);
          send(jobs, "POST", jobs.core("pods"), pod);
          send(jobs, "DELETE", jobs.core("pods/" + ApiPaths.nameOf(pod)), Json.object());
        });
    odd.nodes().forEach(node -> steps.add(() -> store(jobs, "/api/v1/nodes", node)));
    odd.leases().forEach(lease -> steps.add(() -> send(jobs, "POST", jobs.leases(), lease)));
    steps.add(
        () -> {
          for (int count = 0; count < 300; count++) {
            store(jobs, odd.wideJob());
          }
        });
    Collections.shuffle(steps, random);

    try (CoxswainProcess operator = start(jobs)) {
      for (int step = 0; step < steps.size(); step++) {
        steps.get(step).run();
        if (step % ODD_BETWEEN_ORDINARY == 0 || step == steps.size() - 1) {
          serveOrdinaryJob(jobs, operator);
        }
      }
      eventually(() -> assertEachHasAnAnswer(causes(operator), refused, strange));
      for (Odd job : damaged) {
        String name = ApiPaths.nameOf(job.manifest());
        eventually(() -> assertThat(jobs.events(name)).as(name).contains("InvalidStatus"));
        jobs.awaitPods(name, 1);
      }
      stop(operator);
    }
    try (CoxswainProcess operator = start(jobs)) {
      serveOrdinaryJob(jobs, operator);
      assertEachHasAnAnswer(causes(operator), refused, strange);
      stop(operator);
    }
  }

  private static void assertEachHasAnAnswer(
      Map<String, String> causes, List<ObjectNode> refused, List<ObjectNode> strange) {
    for (ObjectNode job : refused) {
      String name = ApiPaths.nameOf(job);
      assertThat(causes.get(name))
          .as(name)
          .startsWith("The job is invalid. spec")
          .hasSizeLessThan(1_000);
    }
    strange.stream()
        .map(ApiPaths::nameOf)
        .forEach(name -> assertThat(causes.get(name)).as(name).isNotEmpty());
  }

  /** The job starts, has a pod replaced and succeeds, while the HTTP server answers. */
  private void serveOrdinaryJob(TestNamespace jobs, CoxswainProcess operator) {
    String name = "ordinary-" + ordinaryJobs++;
    String pod = name + "-worker-0";
    assertThat(operator.get("/healthz").code()).isEqualTo(200);
    jobs.start(tfJob(name, 1, "ExitCode"), 1);
    jobs.awaitReplacement(pod, jobs.exit(pod, 137));
    jobs.exit(pod, 0);
    assertThat(jobs.await(name, JobState.SUCCEEDED).recovery().restarts()).isOne();
    eventually(() -> assertThat(operator.get("/readyz").text()).isEqualTo("ok"));
    assertThat(operator.get("/metrics").code()).isEqualTo(200);
  }

  /** Returns each job's cause as the operator's API gives it, by name. */
  private static Map<String, String> causes(CoxswainProcess operator) {
    Map<String, String> causes = new HashMap<>();
    for (JsonNode job : operator.get("/api/v1/jobs?limit=500").json().path("items")) {
      causes.put(Json.text(job, "name"), Json.text(job, "cause"));
    }
    return causes;
  }

  private static CoxswainProcess start(TestNamespace jobs) {
    Map<String, String> variables =
        Map.of(
            "KUBECONFIG",
            jobs.cluster().kubeconfig().toString(),
            "JAVA_TOOL_OPTIONS",
            "-Xmx256m -XX:+ExitOnOutOfMemoryError");
    CoxswainProcess operator =
        CoxswainProcess.launch(
            TestTimings.SHORT,
            variables,
            "run",
            "--http-port=0",
            "--lease-namespace=" + jobs.name());
    try {
      operator.awaitLog("Serving ");
      return operator;
    } catch (RuntimeException e) {
      operator.close();
      throw e;
    }
  }

  private static void stop(CoxswainProcess operator) {
    try {
      operator.signal("TERM");
      assertThat(operator.awaitExit()).as(operator::log).isZero();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
    assertThat(operator.log().lines())
        .noneMatch(line -> line.contains(" ERROR ") || line.length() > 10_000);
  }

  private static String collectionOf(TestNamespace jobs, JsonNode job) {
    return ApiPaths.collection(jobs.of(Json.text(job, "kind")).kind(), jobs.name());
  }

  private static void store(TestNamespace jobs, ObjectNode job) {
    send(jobs, "POST", collectionOf(jobs, job), job);
  }

  private static void store(TestNamespace jobs, String collection, Odd odd) {
    send(jobs, "POST", collection, odd.manifest());
    if (!odd.status().isEmpty()) {
      String path = collection + "/" + ApiPaths.nameOf(odd.manifest()) + "/status";
      send(jobs, "PATCH", path, json("{}").set("status", odd.status()));
    }
  }

  /** The answer is not parsed, since it is as odd as the object. */
  private static void send(TestNamespace jobs, String method, String path, JsonNode body) {
    TestCluster.Answer answer = jobs.cluster().call(method, path, body);
    assertThat(answer.code())
        .as(() -> path + ": " + MessageText.head(answer.text(), 400))
        .isBetween(200, 201);
  }
}

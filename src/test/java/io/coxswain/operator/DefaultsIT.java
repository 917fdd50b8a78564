package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.with;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.Await;
import io.coxswain.testing.FaultProxy.Rule;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.node.ObjectNode;

/** The administrator's defaults apply to the jobs that set nothing themselves. */
class DefaultsIT {
  private static final String DELETE = "^DELETE .*/tfjobs/";

  @BeforeAll
  static void warmUp() {
    OperatorFixture.warmUp();
  }

  @Scenario
  void eachOutcomeHasItsTtlAndTheMaximumCapsAJobsOwn() {
    try (OperatorFixture fixture =
        OperatorFixture.start("gc: {ttl-after-success: 2s, ttl-after-failure: 4s, max-ttl: 6s}")) {
      Map<String, Integer> ttls = Map.of("good", 2, "bad", 4, "greedy", 6);
      Map<String, Instant> deleted = new ConcurrentHashMap<>();
      fixture.proxy.on(
          DELETE,
          (request, server) -> {
            deleted.putIfAbsent(request.path().replaceAll(".*/", ""), Instant.now());
            server.relay();
          });
      // A finalizer keeps the record of when each job finished.
      for (ObjectNode job : List.of(job("good"), job("bad"), withTtl("greedy", 86_400))) {
        job.withArray("/metadata/finalizers").add("example.com/keep");
        fixture.jobs.start(job, 1);
      }
      ttls.keySet()
          .forEach(name -> fixture.jobs.exit(name + "-worker-0", name.equals("bad") ? 1 : 0));

      eventually(() -> assertThat(deleted).hasSize(3));
      ttls.forEach(
          (name, ttl) ->
              assertThat(deleted.get(name))
                  .as(name)
                  .isAfterOrEqualTo(fixture.jobs.status(name).completionTime().plusSeconds(ttl)));
      assertThat(fixture.proxy.seen(DELETE)).hasSize(3);
    }
  }

  @Scenario
  void aNamespaceKeepsItsNewestFinishedJobsAndThoseThatDoNotCount() {
    TestNamespace jobs = TestCluster.shared().namespace();
    finishedLongAgo(jobs, job("old"), 3);
    finishedLongAgo(jobs, job("older"), 2);
    finishedLongAgo(jobs, job("oldest"), 1);
    finishedLongAgo(jobs, withTtl("own-ttl", Integer.MAX_VALUE), 0);
    finishedLongAgo(
        jobs, withRunPolicy(job("elsewhere"), "{'managedBy': 'kueue.x-k8s.io/multikueue'}"), 0);
    try (OperatorFixture fixture =
        OperatorFixture.start(jobs, "gc: {max-finished-per-namespace: 2}")) {
      jobs.start(job("new"), 1);
      awaitJobs(jobs, "elsewhere", "new", "old", "older", "own-ttl");

      fixture.finish("new", 1);
      awaitJobs(jobs, "elsewhere", "new", "old", "own-ttl");
    }
  }

  @Scenario
  void aTtlThatIsLengthenedAsTheJobIsDeletedSavesIt() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      CompletableFuture<Runnable> held = new CompletableFuture<>();
      CompletableFuture<Integer> answer = new CompletableFuture<>();
      Rule deletes =
          fixture.proxy.on(
              DELETE,
              (request, server) ->
                  held.complete(
                      () ->
                          server
                              .forward()
                              .onSuccess(reply -> answer.complete(reply.statusCode()))));
      fixture.jobs.start(withTtl("j", 0), 1);
      fixture.finish("j", 1);
      deletes.awaitHits(1);

      fixture
          .jobs
          .cluster()
          .patch(
              fixture.jobs.pathOf("j"),
              json("{'spec': {'runPolicy': {'ttlSecondsAfterFinished': 3600}}}"));
      held.join().run();
      assertThat(answer).succeedsWithin(Await.LIMIT).isEqualTo(409);
      awaitJobs(fixture.jobs, "j");
    }
  }

  @Scenario
  void theDefaultCleanUpIsForJobsThatSetNone() {
    try (OperatorFixture fixture = OperatorFixture.start("gc: {clean-pod-policy: All}")) {
      fixture.jobs.start(withRunPolicy(job("own"), "{'cleanPodPolicy': 'None'}"), 1);
      fixture.finish("own", 1);
      fixture.jobs.start(job("plain"), 1);
      fixture.finish("plain", 1);

      fixture.jobs.awaitPods("plain", 0);
      assertThat(fixture.jobs.pods("own")).hasSize(1);
    }
  }

  @Scenario
  void anAnnotationOverridesItsNamespaceWhichOverridesTheCluster() {
    TestNamespace jobs = TestCluster.shared().namespace();
    try (OperatorFixture fixture =
        OperatorFixture.start(
            jobs,
            "defaults: {service: shared, retry-exit-codes: 1}",
            "namespaces: {%s: {retry-exit-codes: 2}, other: {service: per-replica}}"
                .formatted(jobs.name()))) {
      jobs.start(tfJob("plain", 2, "ExitCode"), 2);
      jobs.start(with(tfJob("own", 2, "ExitCode"), "retry-exit-codes", "3"), 2);
      assertThat(jobs.list(jobs.core("services"))).containsOnlyKeys("plain", "own");

      jobs.awaitReplacement("plain-worker-1", jobs.exit("plain-worker-1", 2));
      jobs.awaitReplacement("own-worker-1", jobs.exit("own-worker-1", 3));
      jobs.exit("plain-worker-1", 1);
      jobs.exit("own-worker-1", 2);
      assertThat(jobs.await("plain", JobState.FAILED).cause()).contains("exit code 1");
      assertThat(jobs.await("own", JobState.FAILED).cause()).contains("exit code 2");
      assertThat(fixture.warnings()).isEmpty();
    }
  }

  private static ObjectNode job(String name) {
    return tfJob(name, 1, "Never");
  }

  private static ObjectNode withTtl(String name, int seconds) {
    return withRunPolicy(job(name), "{'ttlSecondsAfterFinished': " + seconds + "}");
  }

  private static void finishedLongAgo(TestNamespace jobs, ObjectNode job, int minute) {
    jobs.cluster()
        .patch(
            jobs.pathOf(ApiPaths.nameOf(jobs.submit(job))) + "/status",
            json(
                "{'status': {'completionTime': '2025-01-01T00:0%d:00Z', 'conditions': [{'type':"
                    + " 'Succeeded', 'status': 'True'}]}}",
                minute));
  }

  private static void awaitJobs(TestNamespace jobs, String... names) {
    eventually(
        () ->
            assertThat(jobs.list(ApiPaths.collection(jobs.kind(), jobs.name())).keySet())
                .containsExactly(names));
  }
}

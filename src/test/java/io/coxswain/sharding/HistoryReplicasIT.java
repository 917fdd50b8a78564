package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.bus.ExampleConsumer;
import io.coxswain.bus.hazelcast.TestBus;
import io.coxswain.model.status.JobStatus;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.testing.TestPostgres;
import io.coxswain.text.Json;
import io.coxswain.view.JobView;
import io.coxswain.view.SampleJobs;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Tests three replicas that share a PostgreSQL, while a replica, the database and a consumer fail.
 */
@MostlyWaits
class HistoryReplicasIT {
  private static final Duration OUTAGE = Duration.ofMinutes(1);

  private final TestNamespace ns = TestCluster.shared().namespace();

  @Test
  void everyJobIsRecordedOnceAndReachesAConsumerThatWasKilled(@TempDir Path directory)
      throws Exception {
    Path cursor = directory.resolve("cursor");
    int bridge = TestBus.freePort();
    try (TestPostgres postgres = new TestPostgres("");
        OperatorProcesses replicas = new OperatorProcesses(ns)) {
      String url = "--history-url=" + postgres.newDatabase();
      CoxswainProcess serving =
          replicas.launchWith(url, "--http-port=0", "--bridge-port=" + bridge);
      CoxswainProcess other = replicas.launchWith(url);
      CoxswainProcess killed = replicas.launchWith(url);
      replicas.awaitSharing(serving, other, killed);
      serving.awaitLog("Recording the history");

      try (JobChurn churn = new JobChurn(ns, Duration.ofSeconds(1), /* withGangs= */ true);
          ExampleConsumer first = ExampleConsumer.feedScript(bridge, cursor)) {
        churn.awaitMoreJobs();
        first.awaitOutput("outcome TFJob");

        postgres.stop();
        Instant end = Instant.now().plus(OUTAGE);
        churn.awaitMoreJobs();
        // It dies with records that only its memory holds.
        killed.close();
        first.kill();
        replicas.awaitSharing(serving, other);
        while (Instant.now().isBefore(end.minusSeconds(20))) {
          churn.awaitMoreJobs();
        }
        // No job waits for the database: each ends while it is down. Only the GC holds back.
        churn.awaitOutcomes();
        assertThat(churn.expiring())
            .filteredOn(job -> !ns.job(job).isMissingNode())
            .hasSizeGreaterThan(3);
        assertThat(serving.get("/metrics").text()).contains("\ncoxswain_history_up 0");
        TestCluster.Answer refusal = serving.get("/api/v1/history");
        assertThat(refusal.code()).isEqualTo(503);
        eventually(() -> assertThat(Instant.now()).isAfter(end));

        postgres.start();
        try (ExampleConsumer second = ExampleConsumer.feedScript(bridge, cursor)) {
          churn.finish();
          List<String> jobs = churn.jobs();
          eventually(
              () ->
                  assertThat(Stream.concat(first.outcomes().stream(), second.outcomes().stream()))
                      .containsExactlyInAnyOrderElementsOf(jobs));
          assertThat(SampleJobs.names(serving.get("/api/v1/history").json()))
              .containsExactlyInAnyOrderElementsOf(jobs);
          jobs.forEach(
              job -> eventually(() -> checkRecord(serving, job, churn.expiring().contains(job))));
          System.out.println(jobs.size() + " jobs were recorded");
        }
        assertThat(replicas.logs())
            .allSatisfy(log -> assertThat(log + refusal.text()).doesNotContain("ERROR", "s3cr"));
        assertThat(serving.log()).contains("Cannot write the history");
      }
    }
  }

  private void checkRecord(CoxswainProcess replica, String job, boolean expired) {
    JsonNode course =
        replica.get("/api/v1/jobs/" + ns.name() + "/tfjob/" + job + "/history").json();
    JsonNode attempts = course.path("attempts");
    JsonNode last = attempts.path(attempts.size() - 1);
    if (expired) {
      assertThat(attempts.findValuesAsString("outcome")).as(job).containsExactly("Succeeded");
      return;
    }
    JobStatus status = ns.status(job);
    assertThat(attempts).as(job).hasSize(status.recovery().attempt().number() + 1);
    assertThat(List.of(Json.text(last, "outcome"), Json.text(last, "cause")))
        .as(job)
        .containsExactly(JobView.displayName(status.state()), status.cause());
    assertThat(course.path("restarts").findValuesAsString("cause"))
        .as(job)
        .isEqualTo(
            status.recovery().history().stream().map(RecoveryStatus.Restart::cause).toList());
  }
}

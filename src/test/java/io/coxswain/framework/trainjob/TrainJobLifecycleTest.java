package io.coxswain.framework.trainjob;

import static io.coxswain.fixture.SampleJob.trainJob;
import static io.coxswain.fixture.SampleRuntime.torch;
import static io.coxswain.fixture.SampleRuntime.torchWithDataset;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.text.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Takes TrainJobs through the planner, and reads their status as their clients do. */
class TrainJobLifecycleTest {
  private static final String INITIALIZER = "dataset-initializer-0-0";

  @Test
  void aJobWaitsForItsRuntimeAndThenOutlivesIt() {
    JobScenario job = trainJob(null).spec("trainer/numNodes", 2).submit().after("1m");
    assertThat(job.cause())
        .isEqualTo("Waiting for ClusterTrainingRuntime rt, which does not exist");
    assertThat(job.recovery().started()).isFalse();

    job.edit(it -> it.referringTo(torch().spec()))
        .runAll()
        .edit(it -> it.referringTo(null))
        .exit("node-0-1", 1);

    assertThat(job.pods()).map(job::created).containsExactly(2L, 2L);
  }

  @Test
  void theSnapshotIsStoredBeforeAnyPodIsMade() {
    JobScenario job = new JobScenario(torch().nodes(1));

    job.pass();

    assertThat(job.lastStoredPlan().mustStoreFirst()).isTrue();
    assertThat(job.actions()).isEmpty();
  }

  @Test
  void aJobHasNoConditionUntilItIsSuspendedOrEnds() {
    JobScenario job = torch().nodes(2).start().exit("node-0-0", 1);
    assertThat(job.state()).isEqualTo(JobState.RESTARTING);
    assertThat(job.storedStatus().propertyNames())
        .containsExactlyInAnyOrder("coxswain", "jobsStatus");

    assertThat(conditions(job.edit(it -> it.spec("suspend", true))))
        .containsExactly("Suspended True Suspended");
    job.edit(it -> it.spec("suspend", false)).runAll().exit("node-0-0", 0).exit("node-0-1", 0);

    assertThat(conditions(job))
        .containsExactly("Suspended False Resumed", "Complete True AllJobsCompleted");
    assertThat(job.storedStatus().at("/coxswain/job/state").asString()).isEqualTo("Complete");
  }

  @Test
  void jobsStatusCountsJobsAsKueueNeeds() {
    JobScenario job = torchWithDataset().nodes(2).submit();
    assertThat(groups(job)).containsExactly("active", "");
    assertThat(job.cause()).isEqualTo("node starts once dataset-initializer has completed");

    assertThat(groups(job.exit(INITIALIZER, 0).run("node-0-0")))
        .containsExactly("succeeded", "active");
    assertThat(groups(job.run("node-0-1"))).containsExactly("succeeded", "ready active");
    assertThat(groups(job.slowToStop("node-0-0").edit(it -> it.spec("suspend", true))))
        .containsExactly("succeeded", "active suspended");
    assertThat(groups(job.gone("node-0-0"))).containsExactly("succeeded", "suspended");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "gang"})
  void anInitializerThatHasFinishedNeverRunsAgainAndKeepsItsLog(String recovery) {
    JobScenario job =
        torchWithDataset()
            .nodes(2)
            .setting("recovery", recovery)
            .start()
            .exit(INITIALIZER, 0)
            .runAll();

    job.exit("node-0-1", 137)
        .runAll()
        .edit(it -> it.spec("suspend", true))
        .edit(it -> it.spec("suspend", false))
        .runAll();
    assertThat(job.pods()).map(job::created).containsExactly(1L, 3L, 3L);

    job.gone(INITIALIZER)
        .evict("node-0-0")
        .gone("node-0-0")
        .runAll()
        .exit("node-0-0", 0)
        .exit("node-0-1", 0);
    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(job.created(INITIALIZER)).isOne();
  }

  @Test
  void anInitializerThatIsCutShortRunsAgain() {
    JobScenario job =
        torchWithDataset()
            .nodes(2)
            .start()
            .edit(it -> it.spec("suspend", true))
            .edit(it -> it.spec("suspend", false));

    assertThat(job.runAll().exit(INITIALIZER, 1).pods()).containsExactly(INITIALIZER);
    assertThat(job.created(INITIALIZER)).isEqualTo(3);
  }

  @Test
  void theStartTimeoutLeavesOutTheWaitForAnInitializer() {
    JobScenario job =
        torchWithDataset()
            .nodes(2)
            .setting("start-timeout", "5m")
            .start()
            .after("1h")
            .exit(INITIALIZER, 0)
            .after("4m");
    assertThat(job.state()).isEqualTo(JobState.PENDING);

    assertThat(job.after("2m").reason()).isEqualTo(ReasonCode.START_TIMEOUT_EXCEEDED);
  }

  @Test
  void byDefaultEveryGroupMustSucceedAndTrainingIsNotRepeatedForALaterStep() {
    JobScenario job =
        torch()
            .group("upload", "")
            .dependsOn("node", "Complete")
            .nodes(2)
            .start()
            .exit("node-0-0", 0)
            .exit("node-0-1", 0)
            .runAll();
    assertThat(job.state()).isEqualTo(JobState.RUNNING);

    job.edit(it -> it.spec("suspend", true))
        .edit(it -> it.spec("suspend", false))
        .runAll()
        .exit("upload-0-0", 0);

    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(job.created("node-0-0")).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{'operator': 'Any'}", "{'operator': 'All', 'targetReplicatedJobs': ['node']}"})
  void aGroupThatNeedNotSucceedIsDeletedAtTheEnd(String policy) {
    JobScenario job =
        torch()
            .group("board", "")
            .jobSet("successPolicy", policy)
            .nodes(2)
            .start()
            .exit("node-0-0", 0);
    assertThat(job.state()).isEqualTo(JobState.RUNNING);

    assertThat(job.exit("node-0-1", 0).pods()).containsExactly("node-0-0", "node-0-1");
    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          null | null                                                   | 6 | FailedJobs
          0    | null                                                   | 0 | FailedJobs
          0    | {'maxRestarts': 2}                                     | 2 | ReachedMaxRestarts
          1    | {'maxRestarts': 1}                                     | 3 | ReachedMaxRestarts
          0    | {'rules': [{'action': 'FailJobSet'}]}                  | 0 | FailJobSetFailurePolicyAction
          """)
  void aJobHasTheRetriesOfItsJobsAndItsFailurePolicyTogether(
      String backoffLimit, String policy, int retries, String reason) {
    JobScenario job =
        torch().job("backoffLimit", backoffLimit).jobSet("failurePolicy", policy).nodes(1).submit();
    for (int failure = 0; failure <= retries; failure++) {
      job.after("5m").runAll().exit("node-0-0", 1);
    }

    assertThat(job.recovery().retries()).isEqualTo(retries);
    assertThat(conditions(job)).containsExactly("Failed True " + reason);
    assertThat(groups(job)).containsExactly("failed");
  }

  @Test
  void aGroupThatIgnoresEveryExitCodeStillHasOnlyThreeFreeEvictions() {
    JobScenario job =
        torch()
            .job(
                "podFailurePolicy/rules",
                "[{'action': 'Ignore', 'onExitCodes': {'operator': 'NotIn', 'values': [0]}}]")
            .nodes(1)
            .start();

    for (int eviction = 0; eviction < 5; eviction++) {
      job.kubelet("node-0-0", pod -> pod.exit(137).evictedForPressure()).after("10m").runAll();
    }

    assertThat(job.recovery().replacements()).isEqualTo(5);
    assertThat(job.recovery().retries()).isEqualTo(2);
  }

  @Test
  void aPodFailurePolicyMakesExitCodesFatalOrFree() {
    SampleRuntime runtime =
        torch()
            .job(
                "podFailurePolicy/rules",
                "[{'action': 'Ignore', 'onExitCodes': {'operator': 'In', 'values': [143]}},"
                    + " {'action': 'FailJob', 'onExitCodes': {'operator': 'NotIn', 'values':"
                    + " [1]}}]")
            .jobSet(
                "failurePolicy",
                "{'maxRestarts': 3, 'rules': [{'action': 'FailJobSet', 'onJobFailureReasons':"
                    + " ['PodFailurePolicy']}]}");

    JobScenario job =
        runtime
            .nodes(1)
            .start()
            .exit("node-0-0", 143)
            .runAll()
            .exit("node-0-0", 1)
            .after("1m")
            .runAll()
            .exit("node-0-0", 42);

    assertThat(job.recovery().history())
        .map(RecoveryStatus.Restart::charged)
        .containsExactly(false, true);
    assertThat(conditions(job)).containsExactly("Failed True FailJobSetFailurePolicyAction");
  }

  @Test
  void aGroupThatAllowsNoRetryGetsNoneFromAnother() {
    SampleRuntime runtime =
        SampleRuntime.withPolicy("{}")
            .group("model-initializer", "model-initializer")
            .job("backoffLimit", 0)
            .group("node", "trainer");

    assertThat(runtime.nodes(1).start().exit("model-initializer-0-0", 1).state())
        .isEqualTo(JobState.FAILED);
    assertThat(
            runtime
                .nodes(1)
                .spec("backoffLimit", 1)
                .start()
                .exit("model-initializer-0-0", 1)
                .state())
        .isEqualTo(JobState.RESTARTING);
  }

  @Test
  void theDeadlineDeletesThePods() {
    JobScenario job = torch().nodes(2).spec("activeDeadlineSeconds", 60).start().after("61s");

    assertThat(conditions(job)).containsExactly("Failed True DeadlineExceeded");
    assertThat(job.pods()).isEmpty();
  }

  @Test
  void aJobThatKubeflowTrainerFinishedIsNotRunAgain() {
    JobScenario job =
        torch()
            .nodes(1)
            .set(
                "/status",
                "{'conditions': [{'type': 'Complete', 'status': 'True', 'lastTransitionTime':"
                    + " '2025-01-01T00:00:00Z'}]}")
            .submit();

    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(job.writes()).isZero();
  }

  private static List<String> conditions(JobScenario job) {
    return job.storedStatus()
        .path("conditions")
        .valueStream()
        .map(
            each ->
                Json.text(each, "type")
                    + " "
                    + Json.text(each, "status")
                    + " "
                    + Json.text(each, "reason"))
        .toList();
  }

  /** For each group, the counts that are 1. */
  private static List<String> groups(JobScenario job) {
    return job.storedStatus()
        .path("jobsStatus")
        .valueStream()
        .map(
            group ->
                Stream.of("ready", "succeeded", "failed", "active", "suspended")
                    .filter(count -> group.get(count).asInt() == 1)
                    .collect(joining(" ")))
        .toList();
  }
}

package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.SuspensionRecord;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SuspensionTest {

  @Test
  void aJobCreatedSuspendedHasNothingAndNoStartTime() {
    JobScenario scenario =
        workers(2, "Never").runPolicy("suspend", true).gangScheduler("volcano").submit();

    assertThat(scenario.conditions()).isEqualTo("Created Suspended");
    assertThat(scenario.actions()).isEmpty();
    assertThat(scenario.status().startTime()).isNull();
  }

  @Test
  void activeFallsOnlyAsPodsReallyGo() {
    JobScenario scenario = suspend(workers(2, "Never").start().slowToStop("worker-1"), true);

    assertThat(scenario.conditions()).isEqualTo("Created Running=False Suspended");
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/0");
    assertThat(scenario.names(SERVICE)).isEmpty();
    assertThat(scenario.gone("worker-1").counts("Worker")).isEqualTo("0/0/0");
  }

  @Test
  void aQuickResumeWaitsForTheOldPodsAndIgnoresHowTheyExit() {
    JobScenario scenario =
        suspend(suspend(workers(2, "Never").start().slowToStop("worker-0"), true), false);

    scenario.exit("worker-0", 1).gone("worker-0");

    assertThat(scenario.conditions()).isEqualTo("Running=False Suspended=False Created");
    assertThat(scenario.runAll().conditions()).isEqualTo("Created Suspended=False Running");
    assertThat(scenario.recovery().restarts()).isZero();
    assertThat(scenario.events()).containsExactly("TFJobSuspended", "TFJobResumed");
  }

  @Test
  void aResumeStartsAllReplicasAfreshFromTheLatestTemplate() {
    JobScenario scenario = suspend(workers(2, "Never").start().exit("worker-1", 0), true);

    scenario.edit(
        job -> job.runPolicy("suspend", false).pod("Worker", "nodeSelector", "{'gpu': 'a'}"));

    assertThat(scenario.manifest("worker-1").at("/spec/nodeSelector"))
        .isEqualTo(json("{'gpu': 'a'}"));
  }

  @Test
  void noDeadlineRunsAndAResumeRestartsTheClock() {
    JobScenario scenario =
        workers(1, "Never")
            .runPolicy("activeDeadlineSeconds", 60)
            .setting("start-timeout", "2m")
            .submit()
            .after("50s");

    suspend(suspend(scenario, true).after("1d"), false);

    assertThat(scenario.status().startTime()).isEqualTo(JobScenario.START.plusSeconds(86_450));
    assertThat(scenario.after("59s").state()).isEqualTo(PENDING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void suspensionEndsARestartButKeepsItsCost() {
    JobScenario scenario = suspend(workers(1, "ExitCode").start().exit("worker-0", 137), true);

    assertThat(scenario.conditions()).isEqualTo("Created Suspended");
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @Test
  void aCreateThatLandsLateIsRemoved() {
    JobScenario scenario = workers(1, "Never").submit();
    JsonNode pod = scenario.manifest("worker-0");

    assertThat(suspend(scenario, true).appear(POD, pod, "job-uid").pods()).isEmpty();
  }

  @Test
  void theStatusKeepsTheLastTenSuspensions() {
    JobScenario scenario =
        suspend(suspend(workers(1, "Never").start().after("1m"), true).after("1m"), false);
    Instant start = JobScenario.START;
    assertThat(scenario.recovery().suspensions())
        .containsExactly(
            new SuspensionRecord(start.plusSeconds(60), start.plusSeconds(120), 0, start));

    IntStream.range(0, 10).forEach(unused -> suspend(suspend(scenario, true), false));

    assertThat(scenario.recovery().suspensions())
        .hasSize(10)
        .first()
        .extracting(SuspensionRecord::attempt)
        .isEqualTo(1);
  }

  private static JobScenario suspend(JobScenario scenario, boolean suspend) {
    return scenario.edit(job -> job.runPolicy("suspend", suspend));
  }
}

package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StallDetectorTest {
  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void silenceRestartsEveryPodForOneRetryEvenUnderNever(String recovery) {
    JobScenario scenario =
        watched(3).setting("recovery", recovery).start().after("5m").log("worker-2");

    assertThat(scenario.after("599s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").cause()).contains("stalled", "10m");
    assertThat(scenario.pods()).hasSize(3).allMatch(pod -> scenario.created(pod) == 2);
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"replica", "gang"})
  void aStallWithNoRetryLeftFailsTheJob(String recovery) {
    JobScenario scenario =
        watched(2).setting("recovery", recovery).runPolicy("backoffLimit", 0).start();

    assertThat(scenario.after("10m").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("backoffLimit 0", "stalled");
  }

  @Test
  void aHealthyJobCostsAboutOneReadInEachPeriodAndNoWrite() {
    JobScenario scenario = watched(50).start();
    int writes = scenario.writes();
    logEachMinute(scenario, "worker-37", 15);
    int reads = scenario.logReads();

    logEachMinute(scenario, "worker-37", 100);

    assertThat(scenario.logReads() - reads).isBetween(10, 12);
    assertThat(scenario.writes()).isEqualTo(writes);
  }

  @Test
  void noLogIsReadUnlessAskedOrWhileNothingRuns() {
    assertThat(workers(2, "Never").start().after("7d").settle().logReads()).isZero();
    assertThat(watched(2).submit().after("7d").settle().logReads()).isZero();
  }

  @Test
  void aLogThatCannotBeReadIsNeverTakenForAStall() {
    JobScenario scenario = watched(2).start().logUnreadable("worker-1").after("1h");

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.cause()).contains("the log of pod j-worker-1 cannot be read");
    assertThat(scenario.logReads()).isLessThan(30);
    assertThat(scenario.log("worker-1").after("10m").state()).isEqualTo(RESTARTING);
  }

  @Test
  void anUnreadableLogIsForgottenWhileAnotherPodLogs() {
    JobScenario scenario = watched(2).start().logUnreadable("worker-0");
    logEachMinute(scenario, "worker-1", 20);
    int writes = scenario.writes();

    logEachMinute(scenario, "worker-1", 60);

    assertThat(scenario.writes()).isEqualTo(writes);
    assertThat(scenario.cause()).isEqualTo("2 of 2 replicas running");
  }

  @Test
  void anOldReadingIsNoStallOnceThePeerThatLoggedIsGone() {
    JobScenario scenario = watched(2).start();
    logEachMinute(scenario, "worker-1", 60);

    scenario.log("worker-0").edit(job -> job.role("Worker", "replicas", 1));

    assertThat(scenario.recovery().restarts()).isZero();
  }

  @Test
  void aReplacementIsGivenTheWholeTimeout() {
    JobScenario scenario = watched(2).alone().start();
    logEachMinute(scenario, "worker-1", 60);

    scenario.vanish(POD, "j-worker-1");

    assertThat(scenario.after("599s").created("worker-0")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-0")).isEqualTo(2);
  }

  private static SampleJob watched(int workers) {
    return workers(workers, "Never").setting("stall-timeout", "10m");
  }

  private static void logEachMinute(JobScenario scenario, String pod, int minutes) {
    for (int i = 0; i < minutes; i++) {
      scenario.log(pod).after("1m");
    }
  }
}

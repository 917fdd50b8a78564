package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestedRestartTest {
  @ParameterizedTest
  @ValueSource(strings = {"gang", "replica"})
  void everyReplicaStartsAfreshOnceAndForFree(String recovery) {
    JobScenario scenario =
        workers(2, "Never")
            .setting("recovery", recovery)
            .runPolicy("backoffLimit", 0)
            .start()
            .exit("worker-1", 0);

    scenario.edit(job -> job.requestRestart(0));

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.cause()).isEqualTo("A restart was requested");
    assertThat(scenario.runAll().after("1h").state()).isEqualTo(JobState.RUNNING);
    assertThat(List.of(scenario.created("worker-0"), scenario.created("worker-1")))
        .containsOnly(2L);
    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.recovery().history())
        .singleElement()
        .satisfies(
            restart -> {
              assertThat(restart.reason()).isEqualTo(ReasonCode.RESTART_REQUESTED);
              assertThat(restart.attemptStartTime()).isEqualTo(JobScenario.START);
            });
  }

  @Test
  void aGangThatRestartsInPlaceKeepsItsPods() {
    JobScenario scenario = workers(2, "Never").inPlace().start().edit(job -> job.requestRestart(0));
    assertThat(scenario.commands()).allMatch(command -> command.startsWith("stop 1 0"));

    scenario.failInPlace("worker-0", 250).failInPlace("worker-1", 250);

    assertThat(scenario.commands()).containsOnly("start 1 1 0");
    assertThat(scenario.created("worker-0")).isOne();
    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void itEndsARetryDelayAndAddsNone() {
    JobScenario scenario =
        workers(1, "ExitCode").gang().start().exit("worker-0", 137).runAll().exit("worker-0", 137);
    assertThat(scenario.pods()).isEmpty();

    assertThat(scenario.edit(job -> job.requestRestart(2)).pods()).hasSize(1);
    assertThat(scenario.runAll().exit("worker-0", 137).pods()).hasSize(1);
  }

  @Test
  void aRequestForAnAttemptThatHasEndedDoesNothing() {
    JobScenario scenario = workers(2, "ExitCode").start().exit("worker-0", 137).runAll();

    assertThat(scenario.edit(job -> job.requestRestart(0)).recovery().attempt().number()).isOne();
  }

  @Test
  void aRequestThatWasCopiedFromAnotherJobDoesNothing() {
    JobScenario scenario =
        workers(1, "Never").requestRestart(0).set("/metadata/uid", "'copy'").start();

    assertThat(scenario.recovery().restarts()).isZero();
    assertThat(scenario.recovery().warnings()).isEmpty();
  }

  @Test
  void aRequestThatCannotBeReadGivesAWarning() {
    assertThat(workers(1, "Never").setting("restart-attempt", "now").start().recovery().warnings())
        .singleElement()
        .asString()
        .contains("UID/ATTEMPT");
  }

  @Test
  void anInvalidJobKeepsItsPodsUntilItIsFixed() {
    JobScenario scenario =
        workers(1, "Never")
            .start()
            .edit(job -> job.setting("stall-timeout", "soon").requestRestart(0));
    assertThat(scenario.pod("worker-0").isRunning()).isTrue();

    assertThat(scenario.edit(job -> job.setting("stall-timeout", "never")).created("worker-0"))
        .isEqualTo(2);
  }

  @Test
  void aFinishedJobStaysFinished() {
    JobScenario scenario = workers(1, "Never").start().exit("worker-0", 1);

    assertThat(scenario.edit(job -> job.requestRestart(0)).state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.recovery().podAtFault()).isEqualTo("j-worker-0");
  }
}

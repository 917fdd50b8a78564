package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;

class StartOrderPolicyTest {

  @Test
  void eachRoleWaitsUntilAllOfTheOneBeforeAreReadyAndTheUnnamedComeLast() {
    JobScenario scenario =
        tfJob().roles("Chief=1 PS=2 Worker=1").setting("start-order", "PS, worker").submit();

    scenario.run("ps-0").kubelet("ps-1", pod -> pod.running().notReady());
    assertThat(scenario.pods()).containsExactly("ps-0", "ps-1");
    assertThat(scenario.cause()).contains("once PS is Ready");

    assertThat(scenario.run("ps-1").pods()).containsExactly("ps-0", "ps-1", "worker-0");
    assertThat(scenario.run("worker-0").pods()).contains("chief-0");
  }

  @Test
  void aRoleThatHasFinishedOrIsEmptyIsNotWaitedFor() {
    JobScenario scenario =
        tfJob().roles("Evaluator=0 PS=1 Worker=1").setting("start-order", "Evaluator,PS").submit();

    assertThat(scenario.exit("ps-0", 0).pods()).contains("worker-0");
  }

  @Test
  void eachAttemptOfAGangStartsInOrder() {
    JobScenario scenario =
        workers(1, "ExitCode").roles("PS=1").gang().setting("start-order", "PS").start().runAll();

    assertThat(scenario.exit("worker-0", 137).pods()).containsExactly("ps-0");
  }

  @Test
  void anAdministratorsOrderMayNameRolesThatAJobLacks() {
    assertThat(workers(1, "Never").byDefault("start-order", "PS,Worker").submit().pods())
        .containsExactly("worker-0");
  }
}

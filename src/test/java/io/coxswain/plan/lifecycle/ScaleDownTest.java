package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;

class ScaleDownTest {

  @Test
  void aScaleDownRemovesTheSurplusAndIsNoFailure() {
    JobScenario scenario = resize(workers(3, "Never").start().slowToStop("worker-2"), 1);

    scenario.exit("worker-2", 143).gone("worker-2");

    assertThat(scenario.pods()).containsExactly("worker-0");
    assertThat(scenario.names(SERVICE)).containsExactly("j-worker-0");
    assertThat(scenario.conditions()).isEqualTo("Created Running");
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/0");
  }

  @Test
  void aScaleUpRightAfterAScaleDownWaitsForTheOldPodAndIsNoRestart() {
    JobScenario scenario = resize(resize(workers(2, "Never").start().slowToStop("worker-1"), 1), 3);

    scenario.exit("worker-1", 143).gone("worker-1");

    assertThat(scenario.pods()).hasSize(3);
    assertThat(scenario.created("worker-1")).isEqualTo(2);
    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.recovery().restarts()).isZero();
  }

  @Test
  void aReplicaThatSucceededStaysDoneThroughAScaleDownAndUp() {
    JobScenario scenario =
        workers(2, "Never").spec("successPolicy", "'AllWorkers'").start().exit("worker-1", 0);

    assertThat(resize(resize(scenario, 1), 2).pods()).containsExactly("worker-0");
    assertThat(scenario.exit("worker-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aReplicaThatFailedGetsANewPodAfterAScaleDownAndUp() {
    JobScenario scenario =
        workers(2, "Never").spec("enableDynamicWorker", true).start().exit("worker-1", 1);

    assertThat(resize(resize(scenario, 1), 2).runAll().counts("Worker")).isEqualTo("2/0/0");
  }

  @Test
  void aJobIsNotRestartingForAReplicaThatWasTakenOut() {
    JobScenario scenario =
        workers(2, "ExitCode").alone().start().exit("worker-1", 137).exit("worker-1", 137);

    assertThat(resize(scenario, 1).after("1m").state()).isEqualTo(RUNNING);
    assertThat(resize(scenario, 2).runAll().counts("Worker")).isEqualTo("2/0/0");
  }

  @Test
  void aRoleThatIsRemovedLosesItsPods() {
    JobScenario scenario = tfJob().roles("PS=2 Worker=1").start().edit(job -> job.without("PS"));

    assertThat(scenario.pods()).containsExactly("worker-0");
    assertThat(scenario.names(SERVICE)).containsExactly("j-worker-0");
  }

  private static JobScenario resize(JobScenario scenario, int workers) {
    return scenario.edit(job -> job.role("Worker", "replicas", workers));
  }
}

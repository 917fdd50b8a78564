package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.model.observed.PodState.Phase;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;

class PodPhaseDelayTest {

  @Test
  void aSuccessWhosePodIsBeingDeletedDoesNotOvertakeTheFailureOfAServer() {
    JobScenario scenario =
        SampleJob.workers(1, "ExitCode")
            .role("PS", 1, "ExitCode")
            .start()
            .kubelet("ps-0", pod -> pod.mainEnds(137))
            .unseen(all -> all.exit("worker-0", 0).delete("worker-0"));

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
  }

  @Test
  void aVerdictWaitsForThePhaseButNotForLong() {
    JobScenario scenario = workers(1, "Never").start().kubelet("worker-0", pod -> pod.mainEnds(1));

    assertThat(scenario.after("4s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void aLaterFailureDoesNotOvertakeASuccessThatAwaitsItsPhase() {
    JobScenario scenario = tfJob().roles("Chief=1 PS=1 Worker=1").start();

    scenario.kubelet("chief-0", pod -> pod.mainEnds(0)).after("1s").exit("worker-0", 1);
    scenario.kubelet("chief-0", pod -> pod.phase(Phase.SUCCEEDED));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aPodThatGoesMeanwhileIsJudgedByHowItEnded() {
    JobScenario scenario = workers(1, "Never").start().kubelet("worker-0", pod -> pod.mainEnds(0));

    assertThat(scenario.gone("worker-0").state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void anInitializersSuccessDoesNotDelayARestartInPlace() {
    JobScenario job =
        SampleRuntime.torchWithDataset()
            .nodes(2)
            .inPlace()
            .start()
            .exit("dataset-initializer-0-0", 0)
            .runAll()
            .after("1m");
    job.kubelet("node-0-1", status -> status.wrapperExits(1));
    assertThat(job.recovery().attempt().number()).isOne();
  }
}

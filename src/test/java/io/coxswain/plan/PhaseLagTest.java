package io.coxswain.plan;

import static io.coxswain.fixture.Sample.tfJob;
import static io.coxswain.fixture.Sample.workers;
import static io.coxswain.job.State.FAILED;
import static io.coxswain.job.State.RUNNING;
import static io.coxswain.job.State.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Scene;
import io.coxswain.job.PodState.Phase;
import org.junit.jupiter.api.Test;

class PhaseLagTest {

  @Test
  void aVerdictWaitsForThePhaseButNotForLong() {
    Scene scene = workers(1, "Never").start().kubelet("worker-0", pod -> pod.mainEnds(1));

    assertThat(scene.after("4s").state()).isEqualTo(RUNNING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void aLaterFailureDoesNotOvertakeASuccessThatAwaitsItsPhase() {
    Scene scene = tfJob().roles("Chief=1 PS=1 Worker=1").start();

    scene.kubelet("chief-0", pod -> pod.mainEnds(0)).after("1s").exit("worker-0", 1);
    scene.kubelet("chief-0", pod -> pod.phase(Phase.SUCCEEDED));

    assertThat(scene.state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aPodThatGoesMeanwhileIsJudgedByHowItEnded() {
    Scene scene = workers(1, "Never").start().kubelet("worker-0", pod -> pod.mainEnds(0));

    assertThat(scene.gone("worker-0").state()).isEqualTo(SUCCEEDED);
  }
}

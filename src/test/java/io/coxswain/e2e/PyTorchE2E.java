package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Makes real PyTorch training fail, under torchrun with the gloo backend. */
@EndToEnd
class PyTorchE2E {

  @Test
  @EndToEnd(EndToEnd.Needs.NAMESPACE_FOR_LONG)
  void faultsInTheTrainingAreFoundAndExplained(Namespace namespace) {
    TrainingFaults faults = new TrainingFaults(namespace);

    faults.checkThatTheBugIsNamedAndEndsItsJob();
    faults.checkThatABarIsASignOfLife();
    faults.checkThatAHangIsRestartedThoughAThreadLogs();
  }

  @Test
  void trainingFinishesAlthoughARankIsKilled(Namespace namespace) {
    ExampleJob example = ExampleJob.pyTorch(namespace).endlessUntilResumed();
    TrainingRun training = TrainingRun.of(example, "ddp-master-0", "ddp-worker-0");
    int checkpoint = training.awaitCheckpoint();

    training.second().killChild();

    training.awaitSuccessResumedFrom(checkpoint);
    // Both torchruns exit with 1 at about the same time, so only their logs tell them apart.
    assertThat(training.job().onlyRestart(1).path("cause").asString())
        .contains("Pod ddp-worker-0 ", "SIGKILL (exit code 1)");
    assertThat(training.first().log()).contains("rank 0 of 2 joined, attempt 1");
    assertThat(training.second().log()).contains("rank 1 of 2 joined, attempt 1");
  }
}

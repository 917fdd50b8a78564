package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job with no annotation loses a worker in mid-training, and still reaches its last step. */
@EndToEnd
class PreemptionE2E {
  @ParameterizedTest
  @ValueSource(strings = {"Never", "ExitCode", "OnFailure", "Always"})
  void tensorFlowOutlivesADeletedWorker(String policy, Namespace namespace) {
    assertOutlivesDeletion(tensorFlow(ExampleJob.tensorFlow(namespace).withRestartPolicy(policy)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Never", "ExitCode", "OnFailure", "Always"})
  void pyTorchOutlivesADeletedWorker(String policy, Namespace namespace) {
    assertOutlivesDeletion(pyTorch(ExampleJob.pyTorch(namespace).withRestartPolicy(policy)));
  }

  @Test
  void tensorFlowThatSavesAndExitsWithZeroIsResumed(Namespace namespace) {
    ExampleJob example =
        ExampleJob.tensorFlow(namespace).savingOnSigterm("from_every_worker([stopping]).any()");

    assertResumesFromTheSaveOnSigterm(tensorFlow(example));
  }

  /** The ranks run without torchrun, which would exit with 1 on SIGTERM. */
  @Test
  void pyTorchThatSavesAndExitsWithZeroIsResumed(Namespace namespace) {
    ExampleJob example =
        ExampleJob.pyTorch(namespace)
            .withoutTorchrun()
            .savingOnSigterm("any(from_every_rank(stopping))");

    assertResumesFromTheSaveOnSigterm(pyTorch(example));
  }

  private static void assertResumesFromTheSaveOnSigterm(TrainingRun training) {
    assertOutlivesDeletion(training);
    assertThat(TrainingRun.resumedStepOf(training.first()) % ExampleJob.CHECKPOINT_EVERY)
        .isNotZero();
  }

  private static void assertOutlivesDeletion(TrainingRun training) {
    int checkpoint = training.awaitCheckpoint();

    training.second().delete();

    training.awaitSuccessResumedFrom(checkpoint);
    assertThat(training.job().onlyRestart(0).path("pod").asString())
        .isEqualTo(training.second().name());
  }

  private static TrainingRun tensorFlow(ExampleJob example) {
    return TrainingRun.of(example.endlessUntilResumed(), "train-worker-0", "train-worker-1");
  }

  private static TrainingRun pyTorch(ExampleJob example) {
    return TrainingRun.of(example.endlessUntilResumed(), "ddp-master-0", "ddp-worker-0");
  }
}

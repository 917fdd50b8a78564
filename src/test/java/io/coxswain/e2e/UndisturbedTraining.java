package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/** Follows a real TFJob that trains without end, while a case changes the operator under it. */
record UndisturbedTraining(TrainingRun run, List<String> containers) {
  /** Submits the job, and waits until it has saved a checkpoint. */
  static UndisturbedTraining start(Namespace namespace) {
    ExampleJob example = ExampleJob.tensorFlow(namespace).endlessUntilResumed();
    TrainingRun run = TrainingRun.of(example, "train-worker-0", "train-worker-1");
    run.awaitCheckpoint();
    return new UndisturbedTraining(run, containersOf(run));
  }

  /**
   * Waits for a further checkpoint from the containers that began the job, and returns its step.
   */
  int assertGoesOn() {
    int checkpoint = run.awaitCheckpoint();
    LongAwait.await("training to go on").until(() -> run.awaitCheckpoint() > checkpoint);
    assertThat(containersOf(run)).isEqualTo(containers);
    assertThat(run.job().status().at("/coxswain/restarts").asInt(0)).isZero();
    return run.awaitCheckpoint();
  }

  /** A container's ID changes when its pod is replaced, and also when the kubelet restarts it. */
  private static List<String> containersOf(TrainingRun run) {
    return LongAwait.await("the containers' IDs")
        .until(
            () ->
                Stream.of(run.first(), run.second())
                    .map(
                        pod ->
                            pod.read().at("/status/containerStatuses/0/containerID").asString(""))
                    .toList(),
            ids -> !ids.contains(""));
  }
}

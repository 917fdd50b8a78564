package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** Follows real training that restarts in place, through one fault after another. */
record InPlaceTraining(TrainingRun run) {

  /** The frameworks, with the names of their example's two pods. */
  enum Example {
    TENSORFLOW(ExampleJob::tensorFlow, "train-worker-0", "train-worker-1"),
    PYTORCH(ExampleJob::pyTorch, "ddp-master-0", "ddp-worker-0");

    @SuppressWarnings("ImmutableEnumChecker") // It is a reference to a static method.
    private final Function<Namespace, ExampleJob> load;

    private final String first;
    private final String second;

    Example(Function<Namespace, ExampleJob> load, String first, String second) {
      this.load = load;
      this.first = first;
      this.second = second;
    }

    /** Submits the example, which then trains until it has resumed in the given attempt. */
    InPlaceTraining train(Namespace namespace, int lastAttempt, UnaryOperator<ExampleJob> edit) {
      ExampleJob job =
          load.apply(namespace).with("restart", "in-place").endlessUntilAttempt(lastAttempt);
      return new InPlaceTraining(TrainingRun.of(edit.apply(job), first, second));
    }
  }

  /** What a job had before a fault. */
  record Before(int checkpoint, Map<RealPod, String> uids) {}

  RealPod first() {
    return run.first();
  }

  RealPod second() {
    return run.second();
  }

  Before awaitCheckpoint() {
    int checkpoint = run.awaitCheckpoint();
    return new Before(checkpoint, Map.of(first(), first().uid(), second(), second().uid()));
  }

  /**
   * Both ranks must resume from one checkpoint, in the pods that they had unless those are named.
   */
  void awaitResumed(Before before, int attempt, RealPod... replaced) {
    for (RealPod pod : List.of(first(), second())) {
      LongAwait.await(pod.name() + " to resume in attempt " + attempt)
          .until(
              () -> {
                JsonNode status = run.job().status();
                assertThat(status.path("conditions").findValuesAsString("type"))
                    .as("%s", status)
                    .doesNotContain("Failed");
                assertThat(status.at("/coxswain/attempt/number").asInt(0))
                    .as("%s", status)
                    .isLessThanOrEqualTo(attempt);
                String log = pod.log();
                return log.contains("joined, attempt " + attempt)
                    && log.contains("resumed from step");
              });
      assertThat(pod.uid().equals(before.uids().get(pod)))
          .as("%s is the same pod", pod.name())
          .isEqualTo(!List.of(replaced).contains(pod));
    }
    assertThat(TrainingRun.resumedStepOf(first()))
        .isEqualTo(TrainingRun.resumedStepOf(second()))
        .isGreaterThanOrEqualTo(before.checkpoint());
  }

  /**
   * Waits for the job to succeed, and returns its restarts, each like {@code "ddp-worker-0 Evicted
   * free"}. None of the kubelets' restarts may be among them.
   */
  List<String> awaitSuccess() {
    run.awaitSuccess();
    JsonNode recovery = run.job().status().path("coxswain");
    assertThat(recovery.path("history")).hasSize(recovery.path("restarts").asInt());
    return recovery
        .path("history")
        .valueStream()
        .map(
            restart ->
                String.join(
                    " ",
                    restart.path("pod").asString(),
                    restart.path("reason").asString(),
                    restart.path("charged").asBoolean(false) ? "charged" : "free"))
        .toList();
  }
}

package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/** Follows an example's training in the logs of its two pods. */
record TrainingRun(SubmittedJob job, RealPod first, RealPod second) {
  static final Pattern LAST_STEP = Pattern.compile("step (\\d+) of \\1,");

  private static final Pattern SAVED = Pattern.compile("step (\\d+) of .*checkpoint saved");
  private static final Pattern RESUMED = Pattern.compile("resumed from step (\\d+)");
  private static final Pattern WEIGHTS = Pattern.compile("weights (\\p{XDigit}+) are equal");

  static TrainingRun of(ExampleJob example, String first, String second) {
    SubmittedJob job = example.submit();
    return new TrainingRun(job, job.namespace().pod(first), job.namespace().pod(second));
  }

  /** Returns a step that both pods have saved, so that losing either node cannot lose it. */
  int awaitCheckpoint() {
    job.awaitWhileLive("a checkpoint", () -> lastSaved() > 0);
    return lastSaved();
  }

  void awaitSuccess() {
    job.awaitSuccess();
    assertThat(first.node()).isNotEqualTo(second.node());
    assertThat(first.logged(LAST_STEP)).hasSize(1).isEqualTo(second.logged(LAST_STEP));
    assertThat(first.logged(WEIGHTS)).hasSize(1).isEqualTo(second.logged(WEIGHTS));
  }

  /** Both pods must take up one checkpoint, no older than the given one, and train on from it. */
  void awaitSuccessResumedFrom(int checkpoint) {
    awaitSuccess();
    assertThat(resumedStepOf(first))
        .isEqualTo(resumedStepOf(second))
        .isGreaterThanOrEqualTo(checkpoint)
        .isLessThan(lastSaved());
  }

  private int lastSaved() {
    return Math.min(lastSavedBy(first), lastSavedBy(second));
  }

  static int resumedStepOf(RealPod pod) {
    List<String> resumed = pod.logged(RESUMED);
    assertThat(resumed).as("steps that %s resumed from", pod.name()).hasSize(1);
    return Integer.parseInt(resumed.get(0));
  }

  static int lastSavedBy(RealPod pod) {
    return pod.logged(SAVED).stream().mapToInt(Integer::parseInt).max().orElse(0);
  }
}

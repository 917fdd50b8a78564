package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;

/**
 * Runs real PyTorch with faults in the training itself, and checks what the job then says. The real
 * cluster and local mode must give the same results.
 */
final class TrainingFaults {
  /** The line of the example's program that reads the misspelt key. */
  static final String ERROR = "KeyError at train.py:24";

  private static final int STALL_SECONDS = 10;

  /** At four steps a second, this is ten times the stall timeout into the run. */
  private static final int HANG_STEP = 10 * STALL_SECONDS * 4;

  /** The program is silent while it loads, which on a busy host could be taken for a stall. */
  private static final String HEARTBEAT =
      """
      import threading, time
      def heartbeat():
          while True:
              if not 2 < globals().get("step", 0) < %d:
                  print("alive")
              time.sleep(1)
      threading.Thread(target=heartbeat, daemon=True).start()
      """
          .formatted(HANG_STEP);

  private final SubmittedJob hanging;
  private final SubmittedJob barOnly;
  private final SubmittedJob buggy;
  private final Namespace namespace;

  /** Submits all the jobs, which spend most of their time waiting. */
  TrainingFaults(Namespace namespace) {
    this.namespace = namespace;
    buggy = ExampleJob.buggy(namespace, "buggy").submit();
    hanging =
        ExampleJob.buggy(namespace, "hanging")
            .with("stall-timeout", STALL_SECONDS + "s")
            .replace("import time\n", HEARTBEAT)
            .replace("STEPS = 200", "STEPS = 10**6")
            .replace(
                "rank == 1 and step == 30",
                "rank == 1 and step == %d and time.sleep(10**6)".formatted(HANG_STEP))
            .replace("time.sleep(0.1)", "time.sleep(0.25)")
            .replace("exec torchrun", "[ $COXSWAIN_ATTEMPT = 0 ] || exit 0\nexec python3")
            .submit();
    barOnly =
        ExampleJob.buggy(namespace, "bar-only")
            .with("progress", "none")
            .with("stall-timeout", STALL_SECONDS + "s")
            .asOnePodRunning(
                "exec python3 -c 'import time, tqdm; [time.sleep(1) for _ in tqdm.trange(%d)]'"
                    .formatted(10 * STALL_SECONDS))
            .submit();
  }

  void checkThatTheBugIsNamedAndEndsItsJob() {
    JsonNode recovery = buggy.awaitFailure();

    assertThat(recovery.path("reason").asString()).isEqualTo("RepeatedFailures");
    assertThat(buggy.message())
        .matches(
            "Pod buggy-worker-0 on node \\S+ failed: "
                + ERROR
                + " \\(exit code 1\\)\\. That is the same error at step 30, for the third"
                + " time\\..*");
    assertThat(recovery.path("history"))
        .hasSize(2)
        .allSatisfy(
            restart -> {
              assertThat(restart.path("pod").asString()).isEqualTo("buggy-worker-0");
              assertThat(restart.path("reason").asString()).isEqualTo("PythonException");
              assertThat(restart.path("cause").asString()).contains(ERROR);
            });
    assertThat(recovery.at("/progress/step").asInt()).isEqualTo(30);
    assertThat(recovery.at("/progress/total").asInt()).isEqualTo(200);
    assertThat(buggy.status().toString() + namespace.get("events")).doesNotContain("'label'");
    JsonNode saved = namespace.get("coxswain.io/v1", "failurelogs").at("/items/0/latest/0");
    assertThat(saved.path("pod").asString()).isEqualTo("buggy-worker-0");
    assertThat(saved.at("/error/message").asString()).isEqualTo("KeyError: 'label'");
  }

  void checkThatABarIsASignOfLife() {
    barOnly.awaitSuccess();

    assertThat(barOnly.status().at("/coxswain/restarts").asInt()).isZero();
  }

  /** The step shows that the job ran undisturbed, with only its bar, until the rank hung. */
  void checkThatAHangIsRestartedThoughAThreadLogs() {
    hanging.awaitSuccess();

    JsonNode restart = hanging.onlyRestart(1);
    assertThat(restart.path("reason").asString()).isEqualTo("Stalled");
    // tqdm ends each line only when it draws the next.
    assertThat(restart.at("/at/step").asInt()).isBetween(HANG_STEP - 1, HANG_STEP);
  }
}

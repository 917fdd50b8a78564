package io.coxswain.cli.local;

import static io.coxswain.cli.local.ShellJobs.HELLO;
import static io.coxswain.cli.local.ShellJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the input that {@code local} refuses, and the {@code demo} command, on the packaged jar.
 */
class LocalModeIT {
  @TempDir Path directory;

  @Test
  void nothingRunsIfTheApiServerRefusesOneObject() throws Exception {
    write("good.yaml", job("{name: good}", "touch ran"));
    write(
        "typo.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {no key: a}}");

    try (Invocation run = new Invocation(directory, "local", "good.yaml", "typo.yaml")) {
      run.assertExitsWith(1);

      assertThat(run.output())
          .contains("coxswain: typo.yaml:1: ConfigMap words: the API server refused", "no key");
      assertThat(directory.resolve("ran")).doesNotExist();
    }
  }

  @Test
  void inputThatCannotWorkIsRefusedBeforeAnythingStarts() throws Exception {
    write("wrong.yaml", job("{name: Wrong}", "true"));
    write("held.yaml", job("{name: held}", "true") + "  runPolicy: {suspend: true}");
    write("bare.yaml", job("{name: bare}", "true").replace("command:", "args:"));
    write("idle.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: words}}");

    assertRefused(1, "absent.yaml: there is no such file", "local", "absent.yaml");
    assertRefused(1, "wrong.yaml:3: error: TFJob Wrong: metadata.name", "local", "wrong.yaml");
    assertRefused(1, "remove spec.runPolicy.suspend", "local", "held.yaml");
    assertRefused(1, "has no command; set one", "local", "bare.yaml");
    assertRefused(1, "the files hold no job", "local", "idle.yaml");
    assertRefused(1, "serve only team", "local", "--namespace=team", HELLO);
    assertRefused(2, "log.level", "demo", "--log-level=loud");
  }

  /**
   * TensorFlow is too large to install here, so a script replaces Python and prints the same lines
   * as the example.
   */
  @Test
  void theDemoKillsAWorkerAfterItsThirdCheckpointAndBothRestart() throws Exception {
    Path bin = directory.resolve("bin");
    Scripts.write(
        bin.resolve("python3"),
        """
        [ -n "$TF_CONFIG" ] || exit 0
        if [ "$COXSWAIN_ATTEMPT" != 0 ]; then echo "resumed from $(cat "$CHECKPOINT_DIR/$HOSTNAME")"; exit 0; fi
        mkdir -p "$CHECKPOINT_DIR"
        echo 3 > "$CHECKPOINT_DIR/$HOSTNAME"
        until [ -s "$CHECKPOINT_DIR/train-worker-0" ]; do sleep 0.1; done
        for n in 1 2 3; do echo "step $n, checkpoint saved"; done
        exec sleep 600
        """);

    try (Invocation run =
        new Invocation(directory, Map.of("PATH", bin + ":" + System.getenv("PATH")), "demo")) {
      run.assertExitsWith(0);

      assertThat(run.output())
          .containsSubsequence(
              "train-worker-1 | step 3, checkpoint saved",
              "==> Killing train-worker-1",
              "==> TFJob train Restarting",
              "137",
              "==> TFJob train Succeeded")
          .contains("train-worker-0 | resumed from 3", "train-worker-1 | resumed from 3")
          .containsOnlyOnce("==> Killing");
      assertThat(Invocation.dataHome(directory)).doesNotExist();
    }
  }

  private void assertRefused(int code, String message, String... arguments) throws Exception {
    try (Invocation run = new Invocation(directory, arguments)) {
      run.assertExitsWith(code);
      assertThat(run.output()).contains(message).doesNotContain("==> Starting");
    }
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }
}

package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.PythonLocator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples with their real frameworks in local mode. */
@EndToEnd(EndToEnd.Needs.NETWORK_ONLY)
class LocalModeE2E {
  private static final CondaInstaller.Environment XGBOOST =
      new CondaInstaller.Environment(
          "xgboost-3.4.1", List.of("xgboost=3.4.1=cpu*"), "leave out this test");
  private static final CondaInstaller.Environment JAX =
      new CondaInstaller.Environment(
          "jax-0.10.2", List.of("jax=0.10.2", "jaxlib=0.10.2=cpu*"), "leave out this test");

  /**
   * The XGBoost and JAX examples save no checkpoint, so this Python expression uses the attempt
   * number to make only the first attempt endless.
   */
  private static final String ENDLESS_ON_FIRST_ATTEMPT =
      "(10**9 if os.environ['COXSWAIN_ATTEMPT'] == '0' else %d)";

  private static final Pattern RESULT = Pattern.compile("done, (.+)");

  @TempDir Path data;
  private RealCluster cluster;

  @BeforeEach
  void rememberCluster(RealCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void theDemoTrainsAndRecovers() throws IOException {
    try (LocalModeProcess run =
        LocalModeProcess.start(cluster, PythonLocator.TENSORFLOW, data, "demo")) {
      assertThat(run.awaitSuccess())
          .containsSubsequence("==> Killing train-worker-1", "==> TFJob train Restarting")
          .containsPattern("train-worker-0 +\\| resumed from step [1-9]")
          .containsPattern("train-worker-1 +\\| resumed from step [1-9]")
          .contains("step 200 of 200", "are equal on every worker", "1 of 1 job succeeded");
    }
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void theDemoRecoversInPlace() throws IOException {
    try (LocalModeProcess run =
        LocalModeProcess.start(
            cluster, PythonLocator.TENSORFLOW, data, "demo", "--defaults-restart", "in-place")) {
      assertThat(run.awaitSuccess())
          .containsSubsequence("==> Killing train-worker-1", "==> TFJob train Restarting")
          .containsPattern("train-worker-0 +\\| coxswain: restarted in place")
          .containsPattern("train-worker-1 +\\| coxswain: restarted in place")
          .containsPattern("train-worker-0 +\\| resumed from step [1-9]")
          .contains("joined, attempt 1", "are equal on every worker", "1 of 1 job succeeded");
    }
  }

  @Test
  void thePyTorchExampleTrains() throws IOException {
    String file = "k8s/examples/pytorchjob-train.yaml";
    try (LocalModeProcess run =
        LocalModeProcess.start(cluster, PythonLocator.PYTORCH, data, "local", file)) {
      assertThat(run.awaitSuccess())
          .contains("rank 0 of 2 joined", "rank 1 of 2 joined", "are equal on every rank")
          .contains("1 of 1 job succeeded");
    }
  }

  @Test
  void theTrainJobExampleTrainsOnItsDataset() throws IOException {
    String file = "k8s/examples/trainjob-train.yaml";
    try (LocalModeProcess run =
        LocalModeProcess.start(cluster, PythonLocator.PYTORCH, data, "local", file)) {
      assertThat(run.awaitSuccess())
          .containsSubsequence(
              "wrote 2048 rows", "rank 1 of 2 has 1024 rows", "are equal on every rank")
          .contains("==> TrainJob regression Succeeded", "1 of 1 job succeeded");
    }
  }

  @Test
  void faultsInTheTrainingAreFoundAndExplained() throws IOException {
    try (LocalModeProcess run =
        LocalModeProcess.start(cluster, PythonLocator.PYTORCH, data, "local")) {
      TrainingFaults faults = new TrainingFaults(run.namespace());

      faults.checkThatTheBugIsNamedAndEndsItsJob();
      faults.checkThatABarIsASignOfLife();
      faults.checkThatAHangIsRestartedThoughAThreadLogs();
      assertThat(run.output())
          .containsSubsequence(
              "==> PyTorchJob buggy Failed", TrainingFaults.ERROR, "KeyError: 'label'");
    }
  }

  /** The Master's tracker does not set SO_REUSEADDR, so it cannot bind its old port again. */
  @Test
  void xgBoostOutlivesADeletedWorker() throws IOException {
    try (LocalModeProcess run = LocalModeProcess.start(cluster, XGBOOST, data, "local")) {
      ExampleJob example =
          ExampleJob.unchanged(run.namespace(), "xgboostjob-train.yaml")
              .replace("rows, 40,", "rows, " + ENDLESS_ON_FIRST_ATTEMPT.formatted(40) + ",");

      assertOutlivesDeletion(example, "trees-master-0", "trees-worker-0", "[10]", "[39]");
    }
  }

  @Test
  void jaxOutlivesADeletedWorker() throws IOException {
    try (LocalModeProcess run = LocalModeProcess.start(cluster, JAX, data, "local")) {
      ExampleJob example =
          ExampleJob.unchanged(run.namespace(), "jaxjob-train.yaml")
              // JAX catches SIGTERM and trains on, so its pods always use up the grace period.
              .withGracePeriodSeconds(2)
              .replace("BATCH = 100,", "BATCH = " + ENDLESS_ON_FIRST_ATTEMPT.formatted(100) + ",");

      assertOutlivesDeletion(
          example, "regression-worker-0", "regression-worker-1", "step 25 of", "step 100 of 100");
    }
  }

  /** With a single Worker, any step after its loss is the work of its replacement. */
  @Test
  void aParameterServerJobOutlivesAWorkerAndThenItsServer() throws IOException {
    try (LocalModeProcess run =
        LocalModeProcess.start(cluster, PythonLocator.TENSORFLOW, data, "local")) {
      Namespace namespace = run.namespace();
      SubmittedJob job =
          ExampleJob.unchanged(namespace, "tfjob-parameter-server.yaml")
              .withWorkers(1)
              .endlessUntilResumed()
              .submit();
      RealPod chief = namespace.pod("async-chief-0");
      RealPod server = namespace.pod("async-ps-0");
      job.awaitWhileLive("a checkpoint", () -> TrainingRun.lastSavedBy(chief) > 0);
      List<String> survivors = List.of(chief.uid(), server.uid());

      namespace.pod("async-worker-0").deleteAndAwaitReplacement();

      // The next checkpoint could hold only steps that the old Worker ran, so wait for two.
      int checkpoint = TrainingRun.lastSavedBy(chief) + 2 * ExampleJob.CHECKPOINT_EVERY;
      job.awaitWhileLive("training to go on", () -> TrainingRun.lastSavedBy(chief) >= checkpoint);
      assertThat(List.of(chief.uid(), server.uid())).isEqualTo(survivors);
      assertThat(job.onlyRestart(0).path("pod").asString()).isEqualTo("async-worker-0");

      server.delete();

      job.awaitSuccess();
      assertThat(TrainingRun.resumedStepOf(chief)).isGreaterThanOrEqualTo(checkpoint);
      assertThat(chief.log()).containsPattern(TrainingRun.LAST_STEP).containsPattern(RESULT);
      assertThat(job.status().at("/coxswain/restarts").asInt()).isEqualTo(2);
      assertThat(job.status().at("/coxswain/retries").asInt(0)).isZero();
    }
  }

  private static void assertOutlivesDeletion(
      ExampleJob example, String survivor, String victim, String earlyStep, String lastStep) {
    TrainingRun training = TrainingRun.of(example, survivor, victim);
    training.job().awaitWhileLive("training", () -> training.first().log().contains(earlyStep));

    training.second().delete();

    training.job().awaitSuccess();
    assertThat(training.job().onlyRestart(0).path("pod").asString()).isEqualTo(victim);
    assertThat(training.first().log()).contains(lastStep);
    assertThat(training.first().logged(RESULT))
        .hasSize(1)
        .isEqualTo(training.second().logged(RESULT));
  }
}

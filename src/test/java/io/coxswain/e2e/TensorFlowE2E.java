package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Injects faults into real two-worker TensorFlow training, which runs as a gang under {@code
 * ExitCode}.
 */
@EndToEnd
class TensorFlowE2E {
  private ExampleJob example;

  @BeforeEach
  void readExample(Namespace namespace) {
    example = ExampleJob.tensorFlow(namespace);
  }

  @Test
  void theExampleTrainsToEqualWeightsOnTwoNodes() {
    TrainingRun training = train(example);

    training.awaitSuccess();

    assertThat(training.first().log()).contains("worker 0 of 2", "starting at step 0");
    assertThat(training.second().log()).contains("worker 1 of 2", "starting at step 0");
    assertThat(training.job().status().at("/coxswain/restarts").asInt()).isZero();
  }

  @Test
  void aKilledWorkerCostsOneRetry() {
    TrainingRun training = train(example.endlessUntilResumed());
    int checkpoint = training.awaitCheckpoint();
    String node = training.second().node();

    training.second().signal("SIGKILL");

    training.awaitSuccessResumedFrom(checkpoint);
    assertBlames(training.job().onlyRestart(1), "train-worker-1", node, "exit code 137");
    assertThat(training.first().log()).contains("attempt 1");
  }

  @Test
  void anEvictedWorkerCostsNoRetry() {
    TrainingRun training = train(example.endlessUntilResumed().withBackoffLimit(0));
    int checkpoint = training.awaitCheckpoint();
    String node = training.first().node();

    training.first().evict();

    training.awaitSuccessResumedFrom(checkpoint);
    assertBlames(training.job().onlyRestart(0), "train-worker-0", node, "EvictionByEvictionAPI");
  }

  /**
   * The survivor fails with a permanent code long before Kubernetes reports the node as lost. The
   * taint tells the operator that the machine is off, which saves the minutes that it would wait.
   */
  @Test
  @EndToEnd(EndToEnd.Needs.WHOLE_CLUSTER)
  void aNodeThatDiesCostsNoRetry(RealCluster cluster) {
    TrainingRun training = train(example.endlessUntilResumed().withBackoffLimit(0));
    int checkpoint = training.awaitCheckpoint();
    String node = training.second().node();
    String lostPod = training.second().uid();

    cluster.crash(node);
    training
        .job()
        .awaitWhileLive(
            "the node to be reported as lost",
            () -> training.job().message().contains(node + " of pod train-worker-1 is lost"));
    assertThat(training.second().uid()).isEqualTo(lostPod);
    // With NoExecute, Kubernetes would evict the pod by name too, and might hit its replacement.
    cluster.kubectl(
        "taint", "node", node, "node.kubernetes.io/out-of-service=nodeshutdown:NoSchedule");

    training.awaitSuccessResumedFrom(checkpoint);
    JsonNode restart = training.job().onlyRestart(0);
    assertBlames(restart, "train-worker-1", node, "its node");
    assertThat(node).isNotIn(training.first().node(), training.second().node());
  }

  @Test
  @EndToEnd(EndToEnd.Needs.NAMESPACE_FOR_LONG)
  void aFrozenWorkerIsAStallThatCostsOneRetry() {
    TrainingRun training =
        train(example.endlessUntilResumed().loggingWhileLoading().with("stall-timeout", "30s"));
    int checkpoint = training.awaitCheckpoint();

    training.second().signal("SIGSTOP");

    training.awaitSuccessResumedFrom(checkpoint);
    assertThat(training.job().onlyRestart(1).path("cause").asString()).contains("stalled", "30s");
  }

  @Test
  @EndToEnd(EndToEnd.Needs.WHOLE_CLUSTER)
  void aGangRestartOutlivesTheOperatorAndIsChargedOnce(
      Namespace namespace, OperatorProcess operator) throws IOException {
    TrainingRun training = train(example.endlessUntilResumed());
    int checkpoint = training.awaitCheckpoint();
    String node = training.second().node();

    // The finalizer stops the restart half-way. The verdict is stored and one pod is gone, but no
    // new pod has been created.
    training.first().addFinalizer();
    training.second().signal("SIGKILL");
    training
        .job()
        .awaitWhileLive(
            "the killed pod to go", () -> !namespace.namesOf("pods").contains("train-worker-1"));
    operator.kill();
    assertThat(training.job().status().at("/coxswain/attempt/number").asInt()).isOne();
    assertThat(namespace.namesOf("pods")).containsExactly("train-worker-0");

    operator.ensureRunning();
    training.first().removeFinalizer();

    training.awaitSuccessResumedFrom(checkpoint);
    assertBlames(training.job().onlyRestart(1), "train-worker-1", node, "exit code 137");
  }

  @Test
  void workersFindEachOtherAgainThroughTheSharedService(Namespace namespace) {
    TrainingRun training = train(example.endlessUntilResumed().with("service", "shared"));
    int checkpoint = training.awaitCheckpoint();
    String node = training.second().node();
    assertThat(namespace.namesOf("services")).containsExactly("train");
    assertThat(training.first().read().at("/spec/containers/0/env").toString())
        .contains("train-worker-1.train." + namespace.name() + ".svc");

    training.second().signal("SIGKILL");

    training.awaitSuccessResumedFrom(checkpoint);
    assertBlames(training.job().onlyRestart(1), "train-worker-1", node, "exit code 137");
  }

  private static TrainingRun train(ExampleJob example) {
    return TrainingRun.of(example, "train-worker-0", "train-worker-1");
  }

  private static void assertBlames(JsonNode restart, String pod, String node, String cause) {
    assertThat(restart.path("cause").asString()).contains(cause);
    assertThat(restart.path("pod").asString()).isEqualTo(pod);
    assertThat(restart.path("node").asString()).isEqualTo(node);
  }
}

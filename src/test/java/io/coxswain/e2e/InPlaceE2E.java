package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.e2e.InPlaceTraining.Before;
import io.coxswain.e2e.InPlaceTraining.Example;
import io.coxswain.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Injects each kind of fault into real training that restarts in place. A job gets at most two, so
 * that no case waits for more than the kubelet's first back-off.
 */
@EndToEnd(EndToEnd.Needs.NAMESPACE_FOR_LONG)
class InPlaceE2E {

  @ParameterizedTest
  @EnumSource
  void aKilledRankAndThenAnEvictedPod(Example example, Namespace namespace) {
    InPlaceTraining training = example.train(namespace, 2, job -> job);

    Before kill = training.awaitCheckpoint();
    training.second().signalRank("KILL");
    training.awaitResumed(kill, 1);
    Before eviction = training.awaitCheckpoint();
    training.first().evict();
    training.awaitResumed(eviction, 2, training.first());

    assertThat(training.awaitSuccess())
        .containsExactly(
            training.second().name() + " KilledBySignal charged",
            training.first().name() + " Evicted free");
  }

  @ParameterizedTest
  @EnumSource
  void aRankOutOfMemoryAndThenAHang(Example example, Namespace namespace) {
    InPlaceTraining training =
        example.train(
            namespace,
            2,
            job ->
                // While torchrun loads, it is silent for so long that a busy host could seem to
                // stall.
                (example == Example.PYTORCH ? job.withoutTorchrun() : job)
                    .runningOutOfMemoryOnSigusr1()
                    .loggingWhileLoading()
                    .with("stall-timeout", "30s"));

    Before outOfMemory = training.awaitCheckpoint();
    training.first().signalRank("USR1");
    training.awaitResumed(outOfMemory, 1);
    Before hang = training.awaitCheckpoint();
    training.second().signalRank("STOP");
    training.awaitResumed(hang, 2);

    assertThat(training.awaitSuccess())
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo(training.first().name() + " OutOfMemory charged"),
            second -> assertThat(second).endsWith(" Stalled charged"));
  }

  @ParameterizedTest
  @EnumSource
  void twoFaultsAFewSecondsApart(Example example, Namespace namespace) {
    InPlaceTraining training = example.train(namespace, 2, job -> job);
    Before before = training.awaitCheckpoint();

    training.second().signalRank("KILL");
    LongAwait.await("the peer's container to restart")
        .until(() -> training.first().restartCount() == 1);
    LongAwait.await("its new rank to be killed")
        .untilAsserted(() -> training.first().signalRank("KILL"));

    training.awaitResumed(before, 2);
    assertThat(training.awaitSuccess())
        .containsExactly(
            training.second().name() + " KilledBySignal charged",
            training.first().name() + " KilledBySignal charged");
  }

  /** Both frameworks share this case, because it needs the cluster to itself. */
  @Test
  @EndToEnd(EndToEnd.Needs.WHOLE_CLUSTER)
  void theOperatorKilledInMidRestartAndThenALostNode(
      Namespace namespace, RealCluster cluster, OperatorProcess operator) throws IOException {
    String node = cluster.addNode();
    List<InPlaceTraining> trainings =
        List.of(
            Example.TENSORFLOW.train(namespace, 2, job -> slowToStopAndOn(node, job)),
            Example.PYTORCH.train(
                namespace, 2, job -> slowToStopAndOn(node, job.withoutTorchrun())));

    killTheOperatorInMidRestart(trainings, operator);
    loseNode(trainings, cluster, node);

    for (InPlaceTraining training : trainings) {
      assertThat(training.awaitSuccess())
          .satisfiesExactly(
              first ->
                  assertThat(first).isEqualTo(training.second().name() + " KilledBySignal charged"),
              second -> assertThat(second).endsWith(" NodeLost free"));
    }
  }

  /** A frozen peer with an hour of grace holds each restart at the barrier. */
  private static void killTheOperatorInMidRestart(
      List<InPlaceTraining> trainings, OperatorProcess operator) throws IOException {
    List<Before> before = trainings.stream().map(InPlaceTraining::awaitCheckpoint).toList();
    for (InPlaceTraining training : trainings) {
      training.first().signalRank("STOP");
      training.second().signalRank("KILL");
    }
    for (InPlaceTraining training : trainings) {
      training
          .run()
          .job()
          .awaitWhileLive(
              "the peer to be told to stop",
              () -> training.first().wrapperCommand().startsWith("stop 1 "));
    }
    operator.kill();
    for (InPlaceTraining training : trainings) {
      assertThat(training.second().log())
          .as("a log before its peer has stopped")
          .doesNotContain("attempt 1");
      training.first().signalRank("KILL");
      LongAwait.await("the peer to stop").until(() -> training.first().restartCount() == 1);
      training.run().job().annotate("restart-grace", "auto");
    }
    operator.ensureRunning();
    for (int index = 0; index < trainings.size(); index++) {
      trainings.get(index).awaitResumed(before.get(index), 1);
    }
  }

  /** The taint says that the machine is off, which saves the minutes that the jobs would wait. */
  private static void loseNode(List<InPlaceTraining> trainings, RealCluster cluster, String node) {
    List<Before> before = trainings.stream().map(InPlaceTraining::awaitCheckpoint).toList();
    List<RealPod> lost =
        trainings.stream()
            .flatMap(training -> Stream.of(training.first(), training.second()))
            .filter(pod -> pod.node().equals(node))
            .toList();
    assertThat(lost).hasSameSizeAs(trainings);

    cluster.crash(node);
    cluster.kubectl("wait", "--for=condition=Ready=Unknown", "--timeout=5m", "node/" + node);
    cluster.kubectl(
        "taint", "node", node, "node.kubernetes.io/out-of-service=nodeshutdown:NoSchedule");

    for (int index = 0; index < trainings.size(); index++) {
      trainings.get(index).awaitResumed(before.get(index), 2, lost.get(index));
    }
  }

  private static ExampleJob slowToStopAndOn(String node, ExampleJob job) {
    String preference =
        """
        {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference":
          {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["%s"]}]}}]}
        """;
    return job.with("restart-grace", "1h")
        .editPods(
            pod ->
                pod.withObject("/affinity")
                    .set("nodeAffinity", Json.parse(preference.formatted(node))));
  }
}

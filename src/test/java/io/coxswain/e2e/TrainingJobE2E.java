package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Kills a trainer of a TrainingJob whose image holds a real etcd, and shell scripts in place of
 * PaddlePaddle.
 */
@EndToEnd
class TrainingJobE2E {
  private static final Pattern TASKS_BEFORE = Pattern.compile("joined after (\\d+) tasks");

  private static final String JOB =
      """
      apiVersion: paddlepaddle.org/v1
      kind: TrainingJob
      metadata:
        name: fit
      spec:
        fault_tolerant: true
        pserver:
          min-instance: 2
          max-instance: 2
        trainer:
          min-instance: 2
          max-instance: 2
          workspace: /bin
          entrypoint: ./train
      """;

  @Test
  void aFaultTolerantJobReplacesAKilledTrainerAndKeepsItsProgress(
      RealCluster cluster, Namespace namespace) {
    cluster.image(
        EndToEndExtension.PADDLE_IMAGE,
        List.of(
            Path.of("src/test/cluster/paddle/paddle_k8s"),
            Path.of("src/test/cluster/paddle/train"),
            cluster.program("kubectl"),
            cluster.program("etcd"),
            cluster.program("etcdctl")));
    namespace.kubectl("apply", "-f", "k8s/trainingjob-rbac.yaml");
    SubmittedJob job = namespace.submit(JOB);
    RealPod survivor = namespace.pod("fit-trainer-0");
    RealPod victim = namespace.pod("fit-trainer-1");
    job.awaitWhileLive(
        "both trainers work",
        () -> survivor.log().contains("task done") && victim.log().contains("task done"));
    JsonNode survivorUid = survivor.read().at("/metadata/uid");

    victim.signal("SIGKILL");

    job.awaitSuccess();
    assertThat(job.status().path("phase").asString()).isEqualTo("succeeded");
    JsonNode restart = job.onlyRestart(1);
    assertThat(restart.path("pod").asString()).isEqualTo(victim.name());
    assertThat(restart.path("cause").asString()).contains("exit code 137");
    assertThat(survivor.read().at("/metadata/uid")).isEqualTo(survivorUid);
    assertThat(survivor.log()).contains("training finished");
    assertThat(victim.log())
        .contains("reached fit-master-0", "reached fit-pserver-0", "reached fit-pserver-1")
        .contains("training finished");
    assertThat(Integer.parseInt(victim.logged(TASKS_BEFORE).get(0))).isGreaterThanOrEqualTo(2);
    LongAwait.await("the master and pservers to be released")
        .until(() -> namespace.namesOf("pods"), List.of(survivor.name(), victim.name())::equals);
  }
}

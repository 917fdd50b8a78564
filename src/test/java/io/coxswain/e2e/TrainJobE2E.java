package io.coxswain.e2e;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.PythonLocator;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Trains real PyTorch in the TrainJob example, on the dataset that its initializer makes. */
@EndToEnd
class TrainJobE2E {
  private static final String LOOP = "\nfor step in range(start + 1, STEPS + 1):";

  @Test
  void trainingResumesFromItsCheckpointAfterARankIsKilled(
      Namespace namespace, @TempDir Path storage) {
    List<Manifest> example = ManifestReader.read(Path.of("k8s/examples/trainjob-train.yaml"));
    provideVolume(namespace, storage);
    namespace.submit(runtime(example.get(0).asNewObject()));
    SubmittedJob job = namespace.submit(endlessUntilResumed(example.get(1).asNewObject()));
    TrainingRun training =
        new TrainingRun(
            job, namespace.pod("regression-node-0-0"), namespace.pod("regression-node-0-1"));
    int checkpoint = training.awaitCheckpoint();
    RealPod initializer = namespace.pod("regression-dataset-initializer-0-0");
    String initializerUid = initializer.uid();
    assertThat(job.status().has("conditions")).as("has conditions while it runs").isFalse();

    training.second().killChild();
    training.awaitSuccessResumedFrom(checkpoint);

    assertThat(job.onlyRestart(1).path("cause").asString())
        .contains("Pod regression-node-0-1 ", "SIGKILL");
    assertThat(training.second().log()).contains("rank 1 of 2 has 1024 rows");
    assertThat(initializer.uid()).isEqualTo(initializerUid);
    assertThat(initializer.log()).contains("wrote 2048 rows");
  }

  /** The cluster has no provisioner. Its nodes all see the host's temporary directory. */
  private static void provideVolume(Namespace namespace, Path storage) {
    namespace.submit(
        json(
                "{'apiVersion': 'v1', 'kind': 'PersistentVolume', 'metadata': {'name': '%1$s'},"
                    + " 'spec': {'capacity': {'storage': '1Gi'}, 'accessModes': ['ReadWriteMany'],"
                    + " 'hostPath': {'path': '%2$s'}, 'claimRef': {'namespace': '%1$s', 'name':"
                    + " 'initializer-regression'}}}",
                namespace.name(), storage)
            .toString());
  }

  private static String runtime(ObjectNode runtime) {
    Path environment =
        new CondaInstaller(System.out::println).install(PythonLocator.PYTORCH).getParent();
    for (JsonNode group : runtime.at("/spec/template/spec/replicatedJobs")) {
      ExampleJob.adaptPod(group.withObject("/template/spec/template/spec"), environment);
    }
    return runtime.toString();
  }

  /** A run from step 0 never ends, so only a job that has resumed can succeed. */
  private static String endlessUntilResumed(ObjectNode job) {
    assertThat(job.at("/metadata/annotations")).as("the example's annotations").isEmpty();
    ArrayNode command = job.withArray("/spec/trainer/command");
    String program = command.remove(command.size() - 1).asString();
    assertThat(program).containsOnlyOnce(LOOP);
    command.add(
        program.replace(LOOP, "\nSTEPS = start + 2 * CHECKPOINT_EVERY if start else 10**9" + LOOP));
    return job.toString();
  }
}

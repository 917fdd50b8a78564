package io.coxswain.e2e;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.local.host.CondaInstaller;
import io.coxswain.model.Labels;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs a real mpirun over real SSH, and takes a worker away from it. */
@EndToEnd
class MpiE2E {
  private static final Pattern SUM = Pattern.compile("step (\\d+ of \\d+, sum \\d+ from .*)");

  /** The ranks of the first attempt never end, so only a job that has restarted can succeed. */
  private static final String ENDLESS_AT_FIRST =
      "STEPS = 10**9 if '$(COXSWAIN_ATTEMPT)' == '0' else 20";

  /** These files and this command stand for an image that is set up for MPI. */
  private static final String PASSWD =
      "root:x:0:0::/root:/bin/sh\nsshd:x:74:74::/var/empty:/bin/false\n";

  private static final String SSH_CONFIG =
      """
      Port 2222
      StrictHostKeyChecking no
      UserKnownHostsFile /dev/null
      """;

  private static final String SSHD =
      """
      mkdir -p /var/empty && ssh-keygen -q -t ed25519 -N '' -f /tmp/host &&
      exec "$(command -v sshd)" -De -p 2222 -h /tmp/host -o StrictModes=no -o "SetEnv=PATH=$PATH"
      """;

  @ParameterizedTest
  @CsvSource({"OpenMPI, openmpi, 5.0.11, AtStartup", "MPICH, mpich, 5.0.2, WaitForWorkersReady"})
  void anAllReduceOutlivesADeletedWorker(
      String implementation,
      String library,
      String version,
      String creationPolicy,
      Namespace namespace) {
    Path environment =
        new CondaInstaller(System.out::println)
            .install(
                new CondaInstaller.Environment(
                    library + "-" + version,
                    List.of(
                        library + "=" + version, "mpi4py=4.1.2", "openssh=10.5p1", "python=3.12"),
                    "leave out this test"))
            .getParent();
    ObjectNode manifest = example(namespace, environment);
    manifest
        .withObject("/spec")
        .put("mpiImplementation", implementation)
        .put("launcherCreationPolicy", creationPolicy)
        .putObject("runPolicy")
        .put("backoffLimit", 0);
    SubmittedJob job = namespace.submit(manifest.toString());
    RealPod launcher = namespace.pod("allreduce-launcher-0");
    RealPod worker = namespace.pod("allreduce-worker-1");
    job.awaitWhileLive("an all-reduce", () -> launcher.logged(SUM).size() > 2);
    assertThat(worker.node()).isNotEqualTo(namespace.pod("allreduce-worker-0").node());
    JsonNode key = namespace.get("secrets/allreduce-ssh");

    worker.delete();
    job.awaitSuccess();

    // Ranks 0 and 1 contribute the step once and twice.
    assertThat(launcher.logged(SUM))
        .isEqualTo(
            IntStream.rangeClosed(1, 20)
                .mapToObj(
                    step ->
                        "%d of 20, sum %d from allreduce-worker-0 and allreduce-worker-1"
                            .formatted(step, 3 * step))
                .toList());
    assertThat(job.onlyRestart(0).path("pod").asString()).isEqualTo(worker.name());
    assertThat(namespace.get("secrets/allreduce-ssh")).isEqualTo(key);
    LongAwait.await("the workers to be stopped")
        .until(() -> !worker.read().at("/status/phase").asString().equals("Running"));
  }

  private static ObjectNode example(Namespace namespace, Path environment) {
    namespace.kubectl(
        "create",
        "configmap",
        "image",
        "--from-literal=passwd=" + PASSWD,
        "--from-literal=ssh_config=" + SSH_CONFIG);
    ObjectNode job =
        ManifestReader.read(Path.of("k8s/examples/mpijob-allreduce.yaml")).get(0).asNewObject();
    for (JsonNode template : job.findValues("template")) {
      ObjectNode pod = template.withObject("/spec");
      ExampleJob.adaptPod(pod, environment);
      // The workers get a node each, and the launcher shares one.
      ((ArrayNode) pod.findValue("matchLabelKeys")).add(Labels.JOB_ROLE);
      pod.withArray("volumes")
          .add(json("{'name': 'image', 'configMap': {'name': 'image'}}"))
          .add(json("{'name': 'getent', 'hostPath': {'path': '/usr/bin/getent'}}"));
      pod.withArray("/containers/0/volumeMounts")
          .add(json("{'name': 'image', 'subPath': 'passwd', 'mountPath': '/etc/passwd'}"))
          .add(
              json(
                  "{'name': 'image', 'subPath': 'ssh_config', 'mountPath': '%s/etc/ssh_config'}",
                  environment))
          .add(json("{'name': 'getent', 'mountPath': '/bin/getent', 'readOnly': true}"));
    }
    job.withArray("/spec/mpiReplicaSpecs/Worker/template/spec/containers/0/command")
        .add("sh")
        .add("-c")
        .add(SSHD);
    ArrayNode command =
        job.withArray("/spec/mpiReplicaSpecs/Launcher/template/spec/containers/0/command");
    command.add(
        command.remove(command.size() - 1).asString().replace("STEPS = 20", ENDLESS_AT_FIRST));
    return job;
  }
}

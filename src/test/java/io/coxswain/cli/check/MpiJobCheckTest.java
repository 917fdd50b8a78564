package io.coxswain.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that {@code check} knows the volumes that an MPIJob's pods are given. */
class MpiJobCheckTest {
  @TempDir Path directory;

  @Test
  void anInitContainerMayMountTheHostfileAndTheKey() throws IOException {
    CommandRun run =
        check(
            "containers: [{name: m, image: i}], initContainers: [{name: w, image: i, volumeMounts:"
                + " [{name: mpi-job-config, mountPath: /etc/mpi}, {name: ssh-auth, mountPath:"
                + " /k}]}]");

    assertThat(run.exitsWith(0).out()).contains("0 errors");
  }

  @Test
  void aMountThatClashesWithTheKeyIsAnError() throws IOException {
    CommandRun run =
        check(
            "volumes: [{name: own, secret: {secretName: own}}], containers: [{name: m, image: i,"
                + " volumeMounts: [{name: own, mountPath: /root/.ssh}]}]");

    assertThat(run.exitsWith(1).out()).contains("two volumes are mounted at \"/root/.ssh\"");
  }

  private CommandRun check(String launcher) throws IOException {
    String job =
        """
        apiVersion: kubeflow.org/v2beta1
        kind: MPIJob
        metadata: {name: j}
        spec:
          mpiReplicaSpecs:
            Launcher: {template: {spec: {%s}}}
            Worker: {replicas: 2, template: {spec: {containers: [{name: m, image: i}]}}}
        """
            .formatted(launcher);
    return new CommandRun("check", Files.writeString(directory.resolve("j.yaml"), job).toString());
  }
}

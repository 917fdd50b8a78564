package io.coxswain.cli.local;

import java.nio.file.Path;

/** Provides manifests of jobs that need only a shell, for the tests of local mode. */
final class ShellJobs {
  static final String HELLO = Path.of("k8s/examples/tfjob-hello.yaml").toAbsolutePath().toString();

  private ShellJobs() {}

  /**
   * Returns a TFJob of one worker. Callers can append further fields of the container or the pod.
   */
  static String job(String metadata, String script) {
    return """
    apiVersion: kubeflow.org/v1
    kind: TFJob
    metadata: %s
    spec:
      tfReplicaSpecs:
        Worker:
          template:
            spec:
              containers:
                - name: tensorflow
                  image: busybox
                  command: [sh, -c, '%s']
    """
        .formatted(metadata, script);
  }
}

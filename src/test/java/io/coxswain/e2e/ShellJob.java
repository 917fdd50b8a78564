package io.coxswain.e2e;

/** Writes a TFJob of two workers that run a shell script, for cases that need no training. */
final class ShellJob {
  private ShellJob() {}

  static String manifest(String name, String script) {
    String job =
        """
        {"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": {"name": "%s"},
         "spec": {"tfReplicaSpecs": {"Worker": {"replicas": 2, "template": {"spec": {
           "terminationGracePeriodSeconds": 1,
           "containers": [{"name": "tensorflow", "image": "%s", "command": ["sh", "-c", "%s"]}]}}}}}}
        """;
    return job.formatted(name, RealCluster.BASE_IMAGE, script);
  }
}

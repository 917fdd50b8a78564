package io.coxswain.bench.comparison;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One way to turn jobs into pods. */
interface Contender {
  /** The CRD of TFJob that this contender's control plane gets. */
  default Path crd() {
    return Path.of("k8s", "crds", "tfjobs.kubeflow.org.yaml");
  }

  /** The command of the controller, or an empty list if there is none. */
  List<String> command(TestCluster cluster) throws IOException, InterruptedException;

  default String jobsIn(TestNamespace namespace) {
    return ApiPaths.collection(namespace.kind(), namespace.name());
  }

  int servicesPerJob(int workers);

  /** Submits jobs under the names "job0", "job1" and so on. */
  void submit(Clients clients, TestNamespace namespace, int jobs, int workers);

  /** A controller finds a failed pod by itself, so only a contender that has none is told. */
  default void podFailed(TestNamespace namespace, String pod, boolean hasLog) {}
}

package io.coxswain.testing;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.operator.TestTimings;

/** Stands in for the pods and the controller of the Deployment that {@code k8s} installs. */
public final class InstalledOperator {
  public static final String DEPLOYMENT =
      "/apis/apps/v1/namespaces/coxswain-system/deployments/coxswain";

  private InstalledOperator() {}

  /**
   * Starts an operator under the Deployment's account, and reports the Deployment as rolled out.
   */
  public static EmbeddedOperator start(TestCluster cluster, String configuration) {
    String token = new TestNamespace(cluster, "coxswain-system", ApiPaths.POD).account("coxswain");
    EmbeddedOperator operator =
        EmbeddedOperator.launch(
                TestTimings.SHORT, cluster.kubeconfig(cluster.address(), token), configuration)
            .ready();
    cluster.patch(
        DEPLOYMENT + "/status",
        json(
            "{'status': {'observedGeneration': %d, 'replicas': 2, 'updatedReplicas': 2,"
                + " 'readyReplicas': 2, 'availableReplicas': 2}}",
            cluster.get(DEPLOYMENT).at("/metadata/generation").asLong()));
    return operator;
  }
}

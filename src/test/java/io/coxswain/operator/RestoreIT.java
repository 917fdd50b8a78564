package io.coxswain.operator;

import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.ApiServerRestarter;
import io.coxswain.testing.EtcdBackup;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A restore of etcd takes objects and resourceVersions back in time while the operator is running.
 */
class RestoreIT {
  @Test
  void theOperatorCarriesOnFromTheBackup() throws Exception {
    try (TestCluster cluster =
            TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
        ApiServerRestarter server = new ApiServerRestarter(cluster);
        EmbeddedOperator operator =
            EmbeddedOperator.launch(TestTimings.SHORT, cluster.kubeconfig(), "").ready()) {
      TestNamespace jobs = cluster.namespace();
      jobs.start(tfJob("old", 1, "ExitCode"), 1);
      try (EtcdBackup backup = new EtcdBackup(cluster)) {
        advanceVersion(jobs);
        jobs.exit("old-worker-0", 0);
        jobs.await("old", JobState.SUCCEEDED);
        jobs.start(tfJob("lost", 1, "Never"), 1);
        long before = ApiPaths.versionOf(jobs.job("lost"));

        server.kill();
        backup.restore();
        server.start();

        jobs.awaitReplacement("old-worker-0", jobs.exit("old-worker-0", 137));
        jobs.start(tfJob("lost", 1, "Never"), 1);
        assertThat(ApiPaths.versionOf(jobs.job("lost"))).isLessThan(before);
        assertThat(jobs.status("old").recovery().restarts()).isOne();
        assertThat(jobs.status("lost").recovery().restarts()).isZero();
        assertThat(operator.log())
            .anyMatch(line -> line.contains("etcd was restored"))
            .noneMatch(line -> line.startsWith("ERROR"));
      }
    }
  }

  /**
   * Raises the resourceVersion so far that the restored cluster does not reach it during the test.
   */
  private static void advanceVersion(TestNamespace jobs) {
    for (int count = 0; count < 300; count++) {
      jobs.cluster().post(jobs.core("configmaps"), json("{'metadata': {'name': 'c%d'}}", count));
    }
  }
}

package io.coxswain.bench.comparison;

import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A build of Coxswain. Its own launcher starts it, so that it has the JVM flags that it ships with.
 *
 * @param checkout the directory of the build
 */
record OperatorContender(Path checkout, boolean history, BenchmarkWorkload workload)
    implements Contender {
  @Override
  public Path crd() {
    return checkout.resolve(Contender.super.crd());
  }

  @Override
  public List<String> command(TestCluster cluster) {
    List<String> command = new ArrayList<>();
    command.add(checkout.resolve("coxswain").toAbsolutePath().toString());
    command.addAll(List.of("run", "--kubeconfig=" + cluster.kubeconfig(), "--http-port=0"));
    if (history) {
      command.add("--history-url=" + cluster.plane().directory().resolve("history.db"));
    }
    return command;
  }

  @Override
  public int servicesPerJob(int workers) {
    return workload.sharesService() ? 1 : workers;
  }

  @Override
  public void submit(Clients clients, TestNamespace namespace, int jobs, int workers) {
    clients.map(jobs, index -> namespace.submit(job("job" + index, workers)));
  }

  private ObjectNode job(String name, int workers) {
    ObjectNode job = Manifests.tfJob(name, workers, "ExitCode");
    if (workload.sharesService()) {
      Manifests.with(job, "service", "shared");
    }
    // The direct contender replaces one pod, and a gang restart would replace five.
    return workload == BenchmarkWorkload.RECOVER ? Manifests.with(job, "recovery", "replica") : job;
  }
}

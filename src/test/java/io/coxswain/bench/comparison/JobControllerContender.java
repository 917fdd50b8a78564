package io.coxswain.bench.comparison;

import static io.coxswain.testing.Manifests.json;

import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;

/** Kubernetes' own Job controller, on Indexed Jobs and with its rate limit out of the way. */
record JobControllerContender() implements Contender {
  @Override
  public List<String> command(TestCluster cluster) {
    return List.of(
        KubeBinaries.locate(System.err::println)
            .apiServer()
            .resolveSibling("kube-controller-manager")
            .toString(),
        "--kubeconfig=" + cluster.kubeconfig(),
        "--controllers=job",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=5000",
        "--kube-api-burst=5000",
        "--concurrent-job-syncs=" + Clients.COUNT);
  }

  @Override
  public String jobsIn(TestNamespace namespace) {
    return "/apis/batch/v1/namespaces/" + namespace.name() + "/jobs";
  }

  @Override
  public int servicesPerJob(int workers) {
    return 0;
  }

  @Override
  public void submit(Clients clients, TestNamespace namespace, int jobs, int workers) {
    clients.map(
        jobs,
        index ->
            namespace
                .cluster()
                .post(
                    jobsIn(namespace),
                    json(
                        "{'metadata': {'name': 'job%1$d'}, 'spec': {'completionMode': 'Indexed',"
                            + " 'completions': %2$d, 'parallelism': %2$d, 'template': {'spec':"
                            + " {'restartPolicy': 'Never', 'containers': [{'name': 'tensorflow',"
                            + " 'image': 'trainer:1'}]}}}}",
                        index, workers)));
  }
}

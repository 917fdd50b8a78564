package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ChildKind;
import io.coxswain.model.ResourceKind;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.MostlyWaits;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests that MPIJobs and TrainJobs are left to the operators that installed their CRDs. */
@MostlyWaits
class OptionalKindsIT {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String ANYTHING =
      "{'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}}";

  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void mpiJobIsServedOnlyOnceItsCrdIsOursOrItIsNamed() throws InterruptedException {
    TestNamespace jobs = cluster.namespace().of("MPIJob");
    installForeign(jobs.kind(), "v1");
    try (EmbeddedOperator operator = launch(jobs, "all")) {
      operator.awaitLog("Not serving MPIJob: the installed CRD has the old version v1");
      jobs.of("TFJob").start(Manifests.tfJob("other", 1, "Never"), 1);

      uninstall(jobs.kind());
      installForeign(jobs.kind(), "v2beta1");
      jobs.submit(MpiJobIT.mpiJob(1));
      operator.assertSaidOnce("Not serving MPIJob: its CRD is not Coxswain's");
      assertThat(jobs.job("j").has("status")).isFalse();
      assertThat(operator.log())
          .noneMatch(line -> line.startsWith("ERROR") || line.startsWith("WARN Not serving"));
    }

    try (EmbeddedOperator named = launch(jobs, "all,MPIJob")) {
      named.awaitLog("Serving TFJob, MPIJob");
      jobs.awaitPods("j", 2);
    }

    try (EmbeddedOperator operator = launch(jobs, "all")) {
      uninstall(jobs.kind());
      cluster.install(List.of(FrameworkRegistry.of(jobs.kind())));
      operator.awaitLog("Serving MPIJob too");
    }
  }

  @Test
  void trainJobsNeedTheirRightsAndFindASchedulerThatIsInstalledLater() throws InterruptedException {
    TestNamespace jobs = cluster.namespace().of("TrainJob");
    cluster.install(List.of(FrameworkRegistry.of(jobs.kind())));
    String token = jobs.account("old");
    jobs.grant(
        "old",
        "[{'apiGroups': ['kubeflow.org', 'autoscaling', 'coordination.k8s.io', 'coxswain.io'],"
            + " 'resources': ['*'], 'verbs': ['*']}, {'apiGroups': [''], 'resources': ['pods',"
            + " 'pods/log', 'services', 'events'], 'verbs': ['*']}]");
    jobs.awaitRight("old", "create", true);
    try (EmbeddedOperator old =
        launch(jobs, cluster.kubeconfig(cluster.address(), token), "TFJob,TrainJob")) {
      old.awaitLog("Not serving TrainJob: this account may not list trainjobs");
      jobs.of("TFJob").start(Manifests.tfJob("other", 1, "Never"), 1);
    }

    TrainJobIT.createRuntime(jobs, SampleRuntime.torch().set("/podGroupPolicy/volcano", "{}"));
    try (EmbeddedOperator operator = launch(jobs, "TrainJob")) {
      jobs.submit(TrainJobIT.trainJob("TrainingRuntime", "rt"));
      jobs.awaitCause("j", "Cannot create PodGroup j");

      ResourceKind groups = ChildKind.VOLCANO_GROUP.kind();
      installForeign(groups, groups.version());
      jobs.awaitCause("j", "for Volcano to admit");
      cluster.patch(
          ApiPaths.object(groups, jobs.name(), "j") + "/status",
          json("{'status': {'phase': 'Inqueue'}}"));

      jobs.awaitPods("j", 2);
      assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
    }
  }

  private static EmbeddedOperator launch(TestNamespace jobs, String kinds) {
    return launch(jobs, cluster.kubeconfig(), kinds);
  }

  private static EmbeddedOperator launch(TestNamespace jobs, Path kubeconfig, String kinds) {
    return EmbeddedOperator.launch(
            TestTimings.SHORT,
            kubeconfig,
            "{kinds: '%s', namespace: %s}".formatted(kinds, jobs.name()))
        .ready();
  }

  /** This CRD keeps every field, so only its lack of our category shows whose it is. */
  private static void installForeign(ResourceKind kind, String version) {
    cluster.post(
        CRDS,
        json(
            "{'metadata': {'name': '%s'}, 'spec': {'group': '%s', 'scope': 'Namespaced', 'names':"
                + " {'kind': '%s', 'plural': '%s'}, 'versions': [{'name': '%s', 'served': true,"
                + " 'storage': true, 'subresources': {'status': {}}, 'schema': "
                + ANYTHING
                + "}]}}",
            kind.resource(),
            kind.group(),
            kind.name(),
            kind.plural(),
            version));
    eventually(
        () ->
            assertThat(
                    cluster
                        .find("/apis/" + kind.group() + "/" + version)
                        .findValuesAsString("name"))
                .contains(kind.plural()));
  }

  private static void uninstall(ResourceKind kind) {
    String crd = CRDS + "/" + kind.resource();
    cluster.delete(crd);
    eventually(() -> assertThat(cluster.find(crd).isMissingNode()).isTrue());
  }
}

package io.coxswain.cli;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.ResourceKind;
import io.coxswain.operator.TestTimings;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/**
 * Tests which problems stop the operator from starting, what it advises, and which problems only
 * delay it.
 */
class StartupIT {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String REMEDY = "kubectl apply --server-side --force-conflicts -k k8s/crds";
  private static final String WITHOUT_COXSWAIN_STATUS =
      "'subresources': {'status': {}}, 'schema': {'openAPIV3Schema': {'type': 'object',"
          + " 'properties': {'status': {'type': 'object'}}}}";
  private static final String WITHOUT_STATUS =
      "'schema': {'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields':"
          + " true}}";

  /**
   * Starts with only the TFJob CRD. Each scenario may install or change the CRD of one other kind.
   */
  private static TestCluster cluster;

  @BeforeAll
  static void start() {
    cluster = TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Scenario
  void havingNoCrdEndsTheProcessWithOneLine() throws InterruptedException {
    try (CoxswainProcess operator =
        CoxswainProcess.launch(cluster.kubeconfig(), "run", "--kinds=XGBoostJob,TrainingJob")) {
      assertThat(operator.awaitExit()).isOne();
      assertThat(operator.log().lines())
          .containsExactly(
              "coxswain: the cluster has no CRD for XGBoostJob or TrainingJob. Install them: "
                  + REMEDY);
    }
  }

  @Scenario
  void aCrdThatWouldPruneCoxswainsStatusIsRefused() {
    TestNamespace jobs = cluster.namespace().of("JAXJob");
    installOutdated(jobs.kind(), WITHOUT_COXSWAIN_STATUS);

    assertRefused(jobs, cluster.kubeconfig(), "jaxjobs.kubeflow.org is not this release's", REMEDY);
  }

  @Scenario
  void aCrdWithNoStatusIsRefused() {
    TestNamespace jobs = cluster.namespace().of("PaddleJob");
    installOutdated(jobs.kind(), WITHOUT_STATUS);

    assertRefused(
        jobs, cluster.kubeconfig(), "paddlejobs.kubeflow.org is not this release's", REMEDY);
  }

  @Scenario
  void aCrdThatIsInstalledLaterIsServedOnceItIsUpToDate() throws InterruptedException {
    TestNamespace jobs = cluster.namespace().of("PyTorchJob");
    try (EmbeddedOperator operator =
        EmbeddedOperator.launch(
                TestTimings.SHORT,
                cluster.kubeconfig(),
                "{kinds: [TFJob, PyTorchJob], namespace: " + jobs.name() + "}")
            .ready()) {
      installOutdated(jobs.kind(), WITHOUT_COXSWAIN_STATUS);
      operator.awaitLog(REMEDY);
      String crd = CRDS + "/" + jobs.kind().resource();
      cluster.delete(crd);
      eventually(() -> assertThat(cluster.find(crd).isMissingNode()).isTrue());
      cluster.install(List.of(FrameworkRegistry.named("PyTorchJob").orElseThrow()));

      jobs.start(
          json(
              "{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'metadata': {'name': 'j'},"
                  + " 'spec': {'pytorchReplicaSpecs': {'Master': %s}}}",
              Manifests.role("pytorch", 1, "Never")),
          1);
      operator.assertSaidOnce("Not serving PyTorchJob");
      operator.assertSaidOnce("Serving PyTorchJob too");
    }
  }

  @Scenario
  void aGangSchedulerThatIsNotInstalledIsNamed() {
    assertThatThrownBy(
            () ->
                EmbeddedOperator.launch(
                        cluster.namespace(), cluster.kubeconfig(), "gang-scheduler-name: volcano")
                    .ready())
        .hasMessageContainingAll(
            "no CRD podgroups.scheduling.volcano.sh", "Install that scheduler");
  }

  @Scenario
  void everyMissingPermissionIsNamed() {
    TestNamespace jobs = cluster.namespace();
    Path kubeconfig = cluster.kubeconfig(cluster.address(), jobs.account("nobody"));

    assertRefused(
        jobs,
        kubeconfig,
        "may not get pods, list pods",
        "create events",
        "update tfjobs.kubeflow.org/status",
        "Grant that in a Role in the namespace " + jobs.name());
    assertThatThrownBy(() -> EmbeddedOperator.launch(kubeconfig, "kinds: TFJob").ready())
        .hasMessageContainingAll("watch nodes", "a ClusterRole", "--namespace");
  }

  @Scenario
  void rejectedCredentialsAreReportedAsAJsonLogEntry() throws InterruptedException {
    try (CoxswainProcess operator =
        CoxswainProcess.launch(
            cluster.kubeconfig(cluster.address(), "expired"), "run", "--log-format=json")) {
      assertThat(operator.awaitExit()).isOne();
      assertThat(operator.log()).hasLineCount(1).doesNotContain("expired");
      assertThat(Json.text(Json.parse(operator.log()), "message"))
          .contains("does not accept the credentials", "kubectl auth whoami");
    }
  }

  @Scenario
  void anUnreachableServerIsLoggedOnceAndAwaited() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    TestNamespace jobs = cluster.namespace();
    try (EmbeddedOperator operator =
        EmbeddedOperator.launch(
            cluster.kubeconfig("http://127.0.0.1:" + port, cluster.token()),
            "{kinds: [TFJob, TrainingJob], namespace: " + jobs.name() + "}")) {
      operator.awaitLog("Cannot reach the API server at http://127.0.0.1:" + port);
      try (FaultProxy proxy = new FaultProxy(cluster, port)) {
        jobs.start(tfJob("j", 1, "Never"), 1);
        assertThat(proxy.seen("^POST .*/pods")).hasSize(1);
        operator.assertSaidOnce("WARN");
        operator.assertSaidOnce("answers again");
      }
    }
  }

  @Scenario
  void aCertificateFromAnotherAuthorityIsRefusedByName() {
    Path trustsAnother = TestCluster.shared().kubeconfig(cluster.address(), cluster.token());
    try (EmbeddedOperator operator = EmbeddedOperator.launch(trustsAnother, "")) {
      operator.awaitLog("Cannot reach the API server");
      assertThat(operator.log()).singleElement().asString().contains("PKIX path");
    }
  }

  @Scenario
  void aCertificateForAnotherAddressIsRefused() {
    Vertx vertx = Vertx.vertx();
    NetClient client = vertx.createNetClient();
    NetServer relay =
        vertx
            .createNetServer()
            .connectHandler(
                near ->
                    Future.succeededFuture(near.pause())
                        .compose(unused -> client.connect(cluster.plane().port(), "127.0.0.1"))
                        .compose(far -> Future.join(near.pipeTo(far), far.pipeTo(near))))
            .listen(0, "127.0.0.2")
            .await();
    Path elsewhere = cluster.kubeconfig("https://127.0.0.2:" + relay.actualPort(), cluster.token());
    try (EmbeddedOperator operator = EmbeddedOperator.launch(elsewhere, "")) {
      operator.awaitLog("Cannot reach the API server");
      assertThat(operator.log()).singleElement().asString().contains("No subject alternative");
    } finally {
      vertx.close().await();
    }
  }

  @Scenario
  void aFailingServerIsLoggedOnceAndRetriedWithBackoff() {
    try (FaultProxy proxy = new FaultProxy(cluster)) {
      FaultProxy.Rule broken = proxy.on("", 3, Fault.answer(503, "no healthy upstream"));
      try (EmbeddedOperator operator =
          EmbeddedOperator.launch(cluster.namespace(), proxy.kubeconfig()).ready()) {
        broken.awaitPausesOfAtLeast(1, 2);
        operator.assertSaidOnce("Cannot start yet; trying again: no healthy upstream");
      }
    }
  }

  private static void assertRefused(TestNamespace jobs, Path kubeconfig, String... words) {
    assertThatThrownBy(() -> EmbeddedOperator.launch(jobs, kubeconfig).ready().close())
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(words);
  }

  private static void installOutdated(ResourceKind kind, String version) {
    cluster.post(
        CRDS,
        json(
            "{'metadata': {'name': '%s'}, 'spec': {'group': '%s', 'scope': 'Namespaced', 'names':"
                + " {'kind': '%s', 'plural': '%s'}, 'versions': [{'name': 'v1', 'served': true,"
                + " 'storage': true, %s}]}}",
            kind.resource(), kind.group(), kind.name(), kind.plural(), version.replace('\'', '"')));
    eventually(
        () ->
            assertThat(cluster.get(ApiPaths.group(kind)).findValuesAsString("name"))
                .contains(kind.plural()));
  }
}

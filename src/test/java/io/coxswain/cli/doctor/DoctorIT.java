package io.coxswain.cli.doctor;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.sharding.LeaseRequests;
import io.coxswain.testing.InstalledOperator;
import io.coxswain.testing.Shell;
import io.coxswain.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes a cluster of its own from before the install to a sound one, and then breaks it. The tests
 * run in order, and each shows several findings, because a start of the cluster takes seconds.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DoctorIT {
  private static final String KUBEFLOW =
      "/apis/apps/v1/namespaces/kubeflow/deployments/training-operator";
  private static final String WEBHOOK = "validator.training-operator.kubeflow.org";
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

  private static TestCluster cluster;
  private static Shell shell;

  @BeforeAll
  static void startCluster() {
    cluster = TestCluster.start(List.of());
    shell = new Shell(cluster, Path.of("."), Map.of());
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  @Order(1)
  void anEmptyClusterLacksTheCrdsAndAPlannedAccountItsRights() {
    assertThat(doctor(1, "--service-account=default/planned"))
        .contains(
            "warning  operator: Coxswain has no Deployment",
            "error    crds: These CRDs are not installed: TFJob, PyTorchJob",
            "Install them: kubectl apply --server-side --force-conflicts -k k8s/crds",
            "error    rights: Coxswain cannot start, because the service account default/planned"
                + " may not get pods",
            "The logs of failed containers are not kept",
            "The HTTP API cannot check its callers",
            "warning  leases: Whoever may edit the namespace default");
  }

  @Test
  @Order(2)
  void kubeflowsCrdsOperatorAndWebhookAreFound() {
    shell.run(
        "kubectl apply --server-side -k src/test/resources/kubeflow && kubectl wait"
            + " --for=condition=Established crd --all");
    cluster.patch(
        CRDS + "/tfjobs.kubeflow.org",
        json("{'metadata': {'annotations': {'meta.helm.sh/release-name': 'kubeflow'}}}"));
    shell.run(
        "kubectl patch validatingwebhookconfiguration "
            + WEBHOOK
            + " --type=json -p '[{\"op\": \"add\", \"path\": \"/webhooks/0/failurePolicy\","
            + " \"value\": \"Fail\"}]'");

    assertThat(doctor(1))
        .contains(
            "warning  crds: These CRDs are not installed: PyTorchJob",
            "error    crds: These CRDs are another operator's, and would drop status.coxswain:"
                + " TFJob.",
            "warning  crds: These CRDs belong to the Helm release \"kubeflow\": TFJob.",
            "warning  kubeflow: Coxswain and the Deployment kubeflow/training-operator would both"
                + " serve",
            "error    webhooks: The ValidatingWebhookConfiguration " + WEBHOOK,
            "kubectl delete validatingwebhookconfiguration " + WEBHOOK);
  }

  @Test
  @Order(3)
  void aSoundInstallBesideAKubeflowForMpiJobsHasNoWarning() {
    cluster.patch(CRDS + "/tfjobs.kubeflow.org", json("{'metadata': {'annotations': null}}"));
    setKubeflowsArguments("'--enable-scheme', 'mpijob'");
    cluster.post(
        "/apis/discovery.k8s.io/v1/namespaces/kubeflow/endpointslices",
        json(
            "{'metadata': {'name': 'e', 'labels': {'kubernetes.io/service-name':"
                + " 'training-operator'}}, 'addressType': 'FQDN', 'endpoints': [{'addresses':"
                + " ['pod.invalid'], 'conditions': {'ready': true}}]}"));
    shell.run("kubectl apply --server-side --force-conflicts -k k8s/crds && kubectl apply -k k8s");

    try (EmbeddedOperator operator = InstalledOperator.start(cluster, "")) {
      operator.awaitLog("Holding 64 of 64");
      assertThat(doctor(0))
          .contains(
              "Coxswain can start with the rights of the service account coxswain-system/coxswain",
              "serves none of Coxswain's kinds",
              "note     webhooks: Kubeflow's webhook still validates jobs",
              "Every shard of the replicas for all namespaces with Leases in default is claimed",
              "0 errors, 0 warnings, 0 checks not made");
    }
  }

  @Test
  @Order(4)
  void aCallerWhoIsDeniedReadsIsToldWhichChecksWereNotMade() {
    Path kubeconfig = cluster.kubeconfig(cluster.address(), cluster.namespace().account("nobody"));

    assertThat(
            doctor(3, "--kubeconfig=" + kubeconfig, "--service-account=coxswain-system/coxswain"))
        .contains(
            "unknown  operator: Cannot read deployments.apps",
            "unknown  crds: Cannot read the CustomResourceDefinition",
            "note     rights: With this kubeconfig, coxswain run may not get pods",
            "unknown  rights: Cannot review the rights of the service account",
            "unknown  webhooks:",
            "unknown  leases:",
            "ok       kueue: Kueue is not installed");
  }

  @Test
  @Order(5)
  void faultsOfAnInstalledOperatorAreFound(@TempDir Path folder) throws IOException {
    setKubeflowsArguments("'-namespace=kube-public'");
    shell.run(
        "kubectl delete clusterrolebinding coxswain-cluster && kubectl patch crd"
            + " jaxjobs.kubeflow.org --type=json -p '[{\"op\": \"remove\", \"path\":"
            + " \"/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/coxswain/properties/retries\"}]'");
    lease("kube-system", "all.namespaces", "ff", Instant.now());
    lease("kube-public", "kube-public", "ffffffffffffffff", Instant.now());
    lease("default", "all.namespaces", "0", Instant.EPOCH);
    installKueue("[batch/job, kubeflow.org/tfjob]");
    Path config =
        Files.writeString(
            folder.resolve("coxswain.yaml"),
            "gc.kinds: {jobs: {api-version: batch/v1, resource: jobs, selector: a}, argo:"
                + " {api-version: argoproj.io/v1alpha1, resource: workflows, selector: a}}");

    assertThat(doctor(1, "--config=" + config))
        .contains(
            "error    crds: These CRDs lack fields of this release: JAXJob.",
            "the service account coxswain-system/coxswain may not list nodes, watch nodes.",
            "Nothing is collected for gc.kinds.jobs",
            "error    kubeflow: Coxswain and the Deployment kubeflow/training-operator both serve"
                + " the jobs in kube-public.",
            "stay suspended: kubeflow.org/pytorchjob, kubeflow.org/paddlejob",
            "Add them to integrations.frameworks in the ConfigMap default/kueue-manager-config",
            "gc.kinds.jobs deletes nothing",
            "gc.kinds.argo names workflows in argoproj.io/v1alpha1, but",
            "The Lease default/l has not been renewed",
            "some shards of tfjob are not claimed",
            "error    leases: Two operators that do not see each other",
            "has ready replicas, but none renews a Lease in default");
  }

  @Test
  @Order(6)
  void theDeploymentsOwnConfigurationAndReadinessAreRead() {
    shell.run(
        "kubectl apply -f docs/examples/exclude-kubeflow.yaml && kubectl label namespace"
            + " kube-public coxswain.io/served-by=nobody && kubectl -n coxswain-system set env"
            + " deployment/coxswain COXSWAIN_NAMESPACE_SELECTOR=a=b COXSWAIN_KINDS=TFJob");
    cluster.patch(
        InstalledOperator.DEPLOYMENT + "/status",
        json("{'status': {'readyReplicas': 0, 'availableReplicas': 0}}"));
    assertThat(doctor(1))
        .contains(
            "error    operator: The Deployment coxswain-system/coxswain has 0 of 2 replicas ready",
            "warning  operator: No namespace matches a=b",
            "warning  kubeflow: Neither operator serves kube-public.",
            "ok       kueue: The Deployment default/kueue has an integration");

    shell.run(
        "kubectl -n coxswain-system set env deployment/coxswain COXSWAIN_KINDS=Nothing && kubectl"
            + " -n default delete deployment kueue");
    assertThat(doctor(1))
        .contains(
            "is not valid: COXSWAIN_KINDS: \"Nothing\"",
            "unknown  kueue: Kueue's CRDs are installed, but no Deployment");
  }

  @Test
  @Order(7)
  void badCredentialsAndBadArgumentsHaveTheirOwnExitCodes() {
    assertThat(doctor(3, "--kubeconfig=" + cluster.kubeconfig(cluster.address(), "wrong")))
        .contains("unknown  cluster: Cannot read the API server", "kubectl auth whoami");
    assertThat(doctor(3, "--kubeconfig=missing")).contains("cannot read the kubeconfig missing");
    assertThat(new CommandRun("doctor", "--service-account=coxswain").exitsWith(2).err())
        .contains("write NAMESPACE/NAME");
    assertThat(new CommandRun("doctor", "--config=missing").exitsWith(2).err())
        .contains("there is no such file");
  }

  @Test
  @Order(8)
  void twoInstallsDivideAClusterOnlyWithSeparateLeasesAndSelectors() {
    String selector = " COXSWAIN_NAMESPACE_SELECTOR=kubernetes.io/metadata.name=";
    String setSecond = "kubectl -n default set env deployment/second";
    cluster.post(
        "/apis/apps/v1/namespaces/default/deployments",
        json(
            "{'metadata': {'name': 'second'}, 'spec': {'selector': {'matchLabels': %1$s},"
                + " 'template': {'metadata': {'labels': %1$s}, 'spec': {'containers': [{'name':"
                + " 'c', 'image': 'i'}]}}}}",
            "{\"app.kubernetes.io/name\": \"coxswain\"}"));
    shell.run("kubectl delete leases --all-namespaces -l coxswain.io/scope");
    shell.run(
        "kubectl -n coxswain-system set env deployment/coxswain COXSWAIN_KINDS-"
            + selector
            + "default");
    shell.run(setSecond + selector + "kube-public");
    assertThat(doctor(1)).contains("share their Leases but not their namespace-selector");

    shell.run(setSecond + " COXSWAIN_LEASE_NAMESPACE=kube-system");
    lease("default", "all.namespaces", "ff", Instant.now());
    lease("kube-system", "all.namespaces", "ff", Instant.now());
    assertThat(doctor(1)).doesNotContain("share their Leases", "Two operators");

    shell.run(setSecond + selector + "default");
    assertThat(doctor(1)).contains("Two operators that do not see each other");
  }

  @Test
  @Order(9)
  void itSaysWhoServesTheOptionalKinds() {
    assertThat(doctor(1))
        .contains(
            "ok       kinds: MPIJob is not installed. To serve it: kubectl apply",
            "k8s/crds/trainer");

    shell.run(
        "kubectl apply --server-side -k k8s/crds/mpi && kubectl apply --server-side -k"
            + " k8s/crds/trainer && kubectl patch crd trainjobs.trainer.kubeflow.org --type=json -p"
            + " '[{\"op\": \"remove\", \"path\": \"/spec/names/categories\"}]' && kubectl -n"
            + " default create deployment mpi --image=example.com/mpi-operator:1");
    cluster.patch(
        "/apis/apps/v1/namespaces/default/deployments/mpi/status",
        json("{'status': {'replicas': 1, 'readyReplicas': 1}}"));

    eventually(
        () ->
            assertThat(doctor(1))
                .contains(
                    "error    kinds: Coxswain and the Deployment default/mpi both serve MPIJob.",
                    "note     kinds: TrainJob is left to another operator"));
  }

  private static String doctor(int exitCode, String... arguments) {
    Stream<String> command = Stream.of("doctor", "--kubeconfig=" + cluster.kubeconfig());
    return new CommandRun(Stream.concat(command, Arrays.stream(arguments)).toArray(String[]::new))
        .exitsWith(exitCode)
        .out();
  }

  private static void setKubeflowsArguments(String arguments) {
    cluster.patch(
        KUBEFLOW,
        json(
            "{'spec': {'template': {'spec': {'containers': [{'name': 'c', 'image': 'i', 'args': ["
                + arguments
                + "]}]}}}}"));
  }

  private static void lease(String namespace, String scope, String mask, Instant renewed) {
    cluster.post(
        ApiPaths.collection(LeaseRequests.KIND, namespace),
        json(
            "{'metadata': {'name': 'l', 'labels': {'coxswain.io/scope': '%s'}, 'annotations':"
                + " {'coxswain.io/duties': 'tfjob', 'coxswain.io/shards': 'tfjob=%s'}}, 'spec':"
                + " {'holderIdentity': 'laptop', 'renewTime': '%s'}}",
            scope,
            mask,
            renewed.truncatedTo(ChronoUnit.SECONDS).toString().replace("Z", ".000000Z")));
  }

  private static void installKueue(String frameworks) {
    cluster.post(
        CRDS,
        json(
            "{'metadata': {'name': 'workloads.kueue.x-k8s.io'}, 'spec': {'group': 'kueue.x-k8s.io',"
                + " 'scope': 'Namespaced', 'names': {'kind': 'Workload', 'plural': 'workloads'},"
                + " 'versions': [{'name': 'v1beta1', 'served': true, 'storage': true, 'schema':"
                + " {'openAPIV3Schema': {'type': 'object'}}}]}}"));
    cluster.post(
        "/api/v1/namespaces/default/configmaps",
        json(
            "{'metadata': {'name': 'kueue-manager-config'}, 'data': {'manager.yaml': 'integrations:"
                + " {frameworks: %s}'}}",
            frameworks));
    cluster.post(
        "/apis/apps/v1/namespaces/default/deployments",
        json(
            "{'metadata': {'name': 'kueue'}, 'spec': {'selector': {'matchLabels': {'a': 'b'}},"
                + " 'template': {'metadata': {'labels': {'a': 'b'}}, 'spec': {'volumes': [{'name':"
                + " 'v', 'configMap': {'name': 'kueue-manager-config'}}], 'containers': [{'name':"
                + " 'manager', 'image': 'kueue/kueue:v1', 'args': ['--config=/manager.yaml'],"
                + " 'volumeMounts': [{'name': 'v', 'mountPath': '/manager.yaml', 'subPath':"
                + " 'manager.yaml'}]}]}}}}"));
    eventually(() -> assertThat(cluster.find("/apis/kueue.x-k8s.io").isObject()).isTrue());
  }
}

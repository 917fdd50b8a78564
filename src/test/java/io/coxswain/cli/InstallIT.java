package io.coxswain.cli;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Applies the install manifests to a real API server. A local process stands in for the
 * Deployment's pods.
 */
class InstallIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();
  private static final String OVERLAY = "k8s/overlays/one-namespace";

  private static Path kubeconfig;

  @BeforeAll
  static void apply() throws Exception {
    kubectl("apply", "-k", OVERLAY);
    kubeconfig = CLUSTER.kubeconfig(CLUSTER.address(), NS.account("coxswain"));
  }

  @Test
  void itsAccountAndConfigurationAreEnoughToRunAJobAndServeHttps(@TempDir Path directory)
      throws Exception {
    JsonNode configMap = NS.list(NS.core("configmaps")).values().iterator().next();
    Path file =
        Files.writeString(
            directory.resolve("coxswain.yaml"), Json.text(configMap.path("data"), "coxswain.yaml"));
    try (CoxswainProcess operator =
        CoxswainProcess.run(
            kubeconfig,
            "--config=" + file,
            "--namespace=" + NS.name(),
            "--http-host=127.0.0.1",
            "--http-tls-port=0",
            "--http-tls-secret=" + NS.name() + "/coxswain-https")) {
      NS.start(withRunPolicy(tfJob("job", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);
      NS.exit("job-worker-0", 0);

      eventually(() -> assertThat(NS.job("job").isMissingNode()).isTrue());
      operator.awaitLog("Listening for HTTPS");
      assertThat(operator.log()).doesNotContain("ERROR", "forbidden");
      assertThat(operator.log().lines()).allMatch(line -> line.startsWith("{"));
    }

    JsonNode key = CLUSTER.get(NS.core("secrets/coxswain-https")).path("data");
    assertThat(key.propertyNames()).containsExactlyInAnyOrder("ca.crt", "tls.crt", "tls.key");
    kubectl("apply", "-k", OVERLAY);
    assertThat(CLUSTER.get(NS.core("secrets/coxswain-https")).path("data")).isEqualTo(key);
  }

  @Test
  void itsAccountHasNoOtherPermissions() {
    String user = "system:serviceaccount:" + NS.name() + ":coxswain";
    BiPredicate<String, String> may =
        (namespace, what) -> {
          String[] words = what.split(" ", -1);
          JsonNode review =
              Manifests.json(
                  "{'spec': {'user': '%s', 'resourceAttributes': {'namespace': '%s', 'verb': '%s',"
                      + " 'resource': '%s', 'group': '%s'}}}",
                  user, namespace, words[0], words[1], words.length > 2 ? words[2] : "");
          return CLUSTER
              .post("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
              .at("/status/allowed")
              .asBoolean();
        };

    assertThat(may.test(NS.name(), "create pods")).isTrue();
    assertThat(
            List.of(
                "list secrets",
                "watch secrets",
                "update secrets",
                "patch secrets",
                "delete secrets",
                "update tfjobs kubeflow.org",
                "update pods"))
        .noneMatch(what -> may.test(NS.name(), what));
    assertThat(List.of("get secrets", "list pods", "list nodes", "list tfjobs kubeflow.org"))
        .noneMatch(what -> may.test("", what));
  }

  @Test
  void theClusterWideInstallGivesOnlyLeasesPriority() throws Exception {
    kubectl("apply", "-k", "k8s/leases", "-n", "default");
    String schema = kubectl("get", "flowschema/coxswain-leases", "-o=jsonpath={.metadata.uid}");
    String account = "--as=system:serviceaccount:coxswain-system:coxswain";
    String leases = "/apis/coordination.k8s.io/v1/namespaces/default/leases";

    // At this verbosity kubectl prints the header that names the FlowSchema which matched.
    eventually(() -> assertThat(kubectl("get", "--raw", leases, account, "-v=8")).contains(schema));
    assertThat(kubectl("get", "--raw", "/api", account, "-v=8")).doesNotContain(schema);
  }

  @ParameterizedTest
  @CsvSource({"k8s, false", OVERLAY + ", false", "k8s/overlays/clustered, true"})
  void noInstallHoldsTheCrdsAndOnlyTheClusteredOneOpensTheBus(String directory, boolean clustered)
      throws Exception {
    String manifests = kubectl("kustomize", directory);

    assertThat(manifests).contains("kind: Deployment").doesNotContain("CustomResourceDefinition");
    assertThat(List.of("COXSWAIN_CLUSTER", "5701", "5801"))
        .allMatch(word -> manifests.contains(word) == clustered);
    assertThat(manifests).doesNotContain("cluster: true");
  }

  @Test
  void whoeverMayWriteLeasesInDefaultCannotWriteTheOperators() throws Exception {
    kubectl("apply", "-k", "k8s/leases", "-n", "default");
    String role = "--clusterrole=" + NS.name();
    kubectl("create", "clusterrole", NS.name(), "--verb=*", "--resource=pods,leases");
    kubectl("create", "rolebinding", NS.name(), role, "--user=editor", "-n", "default");
    kubectl("create", "clusterrolebinding", NS.name(), role, "--user=operator");
    String name = "coxswain-0123456789ab";
    String labelled = "'labels': {'coxswain.io/scope': 'test.only'}";
    String refusal = "only by those who may create pods in all namespaces";
    String[] dryRun = {"create", "--dry-run=server", "-f", lease("'name': 'forged', " + labelled)};
    eventually(() -> assertThat(inDefaultAs("editor", dryRun)).contains(refusal));

    assertThat(inDefaultAs("editor", "create", "-f", lease("'name': '" + name + "'")))
        .contains(refusal);
    String ours = lease("'name': '" + name + "', " + labelled);
    eventually(() -> assertThat(inDefaultAs("operator", "create", "-f", ours)).contains("created"));
    assertThat(inDefaultAs("editor", "create", "-f", lease("'name': 'theirs'")))
        .contains("created");
    String leases = "/apis/coordination.k8s.io/v1/namespaces/default/leases";
    assertThat(
            List.of(
                inDefaultAs("editor", "annotate", "lease", name, "coxswain.io/shards=tfjob=ff"),
                inDefaultAs("editor", "label", "lease", name, "coxswain.io/scope-"),
                inDefaultAs("editor", "label", "lease", "theirs", "coxswain.io/scope=test.only"),
                inDefaultAs("editor", "delete", "lease", name),
                inDefaultAs(
                    "editor", "delete", "--raw", leases + "?labelSelector=coxswain.io/scope")))
        .allSatisfy(answer -> assertThat(answer).contains(refusal));
    assertThat(inDefaultAs("editor", "delete", "lease", "theirs")).contains("deleted");
    assertThat(inDefaultAs("operator", "delete", "lease", name)).contains("deleted");
  }

  /**
   * Runs the packaged jar, because the packaging is what keeps Vert.x from discovering Hazelcast.
   */
  @Test
  void withoutTheBusNoClassOfHazelcastsIsLoaded(@TempDir Path directory) throws Exception {
    Path log = directory.resolve("log");
    Process operator =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-verbose:class",
                "-jar",
                "target/coxswain.jar",
                "run",
                "--kubeconfig=" + CLUSTER.kubeconfig(),
                "--namespace=" + CLUSTER.namespace().name())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      eventually(
          () -> assertThat(Files.readString(log).contains("Serving ")).as("serves").isTrue());
      assertThat(Files.readAllLines(log))
          .anyMatch(line -> line.contains("io.vertx.core.Vertx "))
          .noneMatch(line -> line.contains("hazelcast") || line.contains("bus.BusRequestHandler"));
    } finally {
      operator.destroyForcibly().onExit().join();
    }
  }

  /** Writes a Lease with this metadata to a file, and returns the file's path. */
  private static String lease(String metadata) throws IOException {
    JsonNode lease =
        Manifests.json(
            "{'apiVersion': 'coordination.k8s.io/v1', 'kind': 'Lease', 'metadata': {"
                + metadata
                + "}}");
    Path file = Files.createTempFile(CLUSTER.kubeconfig().getParent(), "lease", ".json");
    return Files.writeString(file, Json.write(lease)).toString();
  }

  /** Runs kubectl as a user in the default namespace, and returns its output even if it fails. */
  private static String inDefaultAs(String user, String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of("--as=" + user, "--namespace=default"));
    words.addAll(List.of(arguments));
    return new String(startKubectl(words).getInputStream().readAllBytes(), UTF_8);
  }

  private static String kubectl(String... arguments) throws IOException, InterruptedException {
    Process process = startKubectl(List.of(arguments));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static Process startKubectl(List<String> arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            KubeBinaries.locate(System.err::println).kubectl().orElseThrow().toString(),
            "--kubeconfig=" + CLUSTER.kubeconfig(),
            "--cache-dir=" + CLUSTER.kubeconfig().resolveSibling("kubectl-cache"),
            "--namespace=" + NS.name());
    command.command().addAll(arguments);
    return command.redirectErrorStream(true).start();
  }
}

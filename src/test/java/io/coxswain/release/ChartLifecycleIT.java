package io.coxswain.release;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.testing.TestCluster;
import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Installs, upgrades and removes the chart on a real API server. That server is its own, because
 * the chart holds cluster-wide objects.
 */
class ChartLifecycleIT {
  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String TFJOB_CRD = CRDS + "/tfjobs.kubeflow.org";
  private static final String JOBS = "/apis/kubeflow.org/v1/namespaces/default/tfjobs";
  private static final String SECRETS = "/api/v1/namespaces/coxswain-system/secrets/";
  private static final List<String> KEYS = List.of("coxswain-https", "coxswain-bus-tls");
  private static final int SECRET_LIMIT = 1 << 20;

  @AutoClose final TestCluster cluster = TestCluster.start(List.of());
  @TempDir Path scratch;

  @Test
  void itAdoptsAndUpgradesCrdsKeepsKeysAndNeverDeletesAJob() throws IOException {
    JsonNode job = installAnotherOperatorsCrdWithAJob();
    String[] install = {"install", "coxswain", Rendered.CHART, "--create-namespace"};
    assertThatThrownBy(() -> helm(install)).hasMessageContaining("invalid ownership metadata");

    helm(
        "install",
        "coxswain",
        Rendered.CHART,
        "--create-namespace",
        "--take-ownership",
        "--force-conflicts",
        "--set=bus.enabled=true,ingress.enabled=true,ingress.host=a.example.com",
        "--set=dashboard.enabled=true");

    assertThat(cluster.get(TFJOB_CRD).path("spec").findValue("coxswain")).isNotNull();
    String release =
        cluster.get(SECRETS + "sh.helm.release.v1.coxswain.v1").at("/data/release").asString();
    assertThat(Base64.getDecoder().decode(release).length)
        .as("the size of the stored release, which must leave room for more CRDs")
        .isLessThan(SECRET_LIMIT * 3 / 4);

    JsonNode key = json("{'data': {'tls.key': 'a2V5'}}");
    KEYS.forEach(name -> cluster.patch(SECRETS + name, key));
    String next = chartWithARenamedColumn();
    helm(
        "upgrade",
        "coxswain",
        next,
        "--force-conflicts",
        "--set=bus.enabled=true,crds.jaxjob=false");

    assertThat(
            cluster
                .get(TFJOB_CRD)
                .at("/spec/versions/0/additionalPrinterColumns/0/name")
                .asString())
        .isEqualTo("Phase");
    assertThat(KEYS)
        .allSatisfy(
            name ->
                assertThat(cluster.get(SECRETS + name).path("data")).isEqualTo(key.path("data")));

    helm("uninstall", "coxswain");

    assertThat(cluster.find(SECRETS + "coxswain-https").isMissingNode()).isTrue();
    assertThat(cluster.get(CRDS).path("items"))
        .hasSameSizeAs(Rendered.kustomization("k8s/crds").objects().keySet())
        .noneMatch(crd -> crd.path("metadata").has("deletionTimestamp"));
    assertThat(cluster.get(JOBS + "/kept").path("metadata")).isEqualTo(job.path("metadata"));
  }

  private JsonNode installAnotherOperatorsCrdWithAJob() throws IOException {
    JsonNode crd =
        json(
            """
            {'apiVersion': 'apiextensions.k8s.io/v1', 'kind': 'CustomResourceDefinition',
             'metadata': {'name': 'tfjobs.kubeflow.org'},
             'spec': {'group': 'kubeflow.org', 'scope': 'Namespaced',
               'names': {'kind': 'TFJob', 'plural': 'tfjobs'},
               'versions': [{'name': 'v1', 'served': true, 'storage': true, 'schema':
                 {'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields': true}}}]}}
            """);
    Path file = Files.writeString(scratch.resolve("crd.json"), Json.write(crd));
    run(Tool.KUBECTL.command("apply", "--server-side", "-f", file.toString()));
    eventually(() -> assertThat(cluster.call("GET", JOBS, null).code()).isEqualTo(200));
    return cluster.post(
        JOBS,
        json("{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'metadata': {'name': 'kept'}}"));
  }

  private String chartWithARenamedColumn() throws IOException {
    Path chart = scratch.resolve("next");
    Command.run(new ProcessBuilder("cp", "-RL", Rendered.CHART, chart.toString()));
    Path crd = chart.resolve("files/crds/tfjobs.kubeflow.org.yaml");
    Files.writeString(crd, Files.readString(crd).replace("{name: State,", "{name: Phase,"));
    return chart.toString();
  }

  private void helm(String... arguments) {
    ProcessBuilder command = Tool.HELM.command(arguments);
    command.command().add("--namespace=coxswain-system");
    run(command);
  }

  private void run(ProcessBuilder command) {
    command.command().add("--kubeconfig=" + cluster.kubeconfig());
    command.environment().keySet().removeIf(name -> name.startsWith("HELM_"));
    command.environment().put("KUBECACHEDIR", scratch.resolve("cache").toString());
    Command.run(command);
  }
}

package io.coxswain.release;

import static io.coxswain.release.Rendered.CHART;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders the chart with no cluster, and compares it with the manifests in {@code k8s}. */
class ChartIT {
  @ParameterizedTest
  @CsvSource({"k8s, false", "k8s/overlays/clustered, true"})
  void itInstallsWhatTheManifestsDo(String directory, boolean bus) {
    Map<String, JsonNode> expected = new TreeMap<>(Rendered.kustomization(directory).objects());
    expected.putAll(Rendered.kustomization("k8s/crds").objects());
    // Helm keeps the release in its namespace, so a chart cannot hold that namespace.
    expected.remove("Namespace/coxswain-system");

    Map<String, JsonNode> chart = render("bus.enabled=" + bus).objects();

    parseConfiguration(expected);
    parseConfiguration(chart);
    assertThat(chart.keySet()).isEqualTo(expected.keySet());
    expected.forEach((key, object) -> assertThat(chart.get(key)).as(key).isEqualTo(object));
  }

  @ParameterizedTest
  @CsvSource({"mpijob, mpi", "trainjob, trainer"})
  void anOptionalKindsValueAddsItsCrds(String kind, String folder) {
    Map<String, JsonNode> added = new TreeMap<>(render("crds." + kind + "=true").objects());
    added.keySet().removeAll(render("replicas=2").objects().keySet());

    assertThat(added)
        .isNotEmpty()
        .isEqualTo(Rendered.kustomization("k8s/crds/" + folder).objects());
  }

  @Test
  void theValuesReachThePod() {
    Rendered chart =
        render(
            "image.repository=example.com:5000/ml/coxswain,image.tag=v9,image.pullSecrets={pull}",
            "image.digest=sha256:" + "a".repeat(64),
            "replicas=3,priorityClassName=high,resources.limits.memory=2Gi,nodeSelector.pool=cpu",
            "tolerations[0].operator=Exists,tls.extraNames={a.example.com,b.example.com}",
            "extraEnv[0].name=A,extraEnv[0].value=b,extraVolumes[0].name=more",
            "extraVolumeMounts[0].name=more,extraVolumeMounts[0].mountPath=/more");

    JsonNode pod = chart.pod();
    assertThat(chart.image()).isEqualTo("example.com:5000/ml/coxswain:v9");
    assertThat(chart.get("Deployment/coxswain").at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(pod.path("priorityClassName").asString()).isEqualTo("high");
    assertThat(pod.path("imagePullSecrets")).containsExactly(json("{'name': 'pull'}"));
    assertThat(pod.path("nodeSelector")).isEqualTo(json("{'pool': 'cpu'}"));
    assertThat(pod.path("tolerations")).containsExactly(json("{'operator': 'Exists'}"));
    assertThat(pod.path("volumes")).contains(json("{'name': 'more'}"));
    assertThat(pod.at("/containers/0/volumeMounts/2/mountPath").asString()).isEqualTo("/more");
    assertThat(pod.at("/containers/0/resources/limits/memory").asString()).isEqualTo("2Gi");
    assertThat(variable(chart, "A")).isEqualTo("b");
    assertThat(variable(chart, "COXSWAIN_HTTP_TLS_NAMES"))
        .endsWith(".cluster.local,a.example.com,b.example.com");
  }

  @Test
  void theRightsFollowTheConfiguration() {
    Rendered chart =
        render(
            "config.lease-namespace=leases",
            "config.gc.kinds.batch.api-version=batch/v1,config.gc.kinds.batch.resource=jobs",
            "config.gc.kinds.core.api-version=v1,config.gc.kinds.core.resource=pods");

    String rule =
        "{'apiGroups': ['%s'], 'resources': ['%s'], 'verbs': ['list', 'watch', 'delete']}";
    assertThat(chart.get("ClusterRole/coxswain-gc").path("rules"))
        .containsExactly(json(rule, "batch", "jobs"), json(rule, "", "pods"));
    assertThat(chart.get("ClusterRoleBinding/coxswain-gc").path("subjects"))
        .isEqualTo(chart.get("ClusterRoleBinding/coxswain-jobs").path("subjects"));
    assertThat(chart.get("Role/coxswain-leases").at("/metadata/namespace").asString())
        .isEqualTo("leases");
    assertThat(
            chart
                .get("ValidatingAdmissionPolicyBinding/coxswain-leases")
                .at("/spec/matchResources/namespaceSelector/matchLabels"))
        .isEqualTo(json("{'kubernetes.io/metadata.name': 'leases'}"));
  }

  @Test
  void theHistoryIsOnAVolumeOfOneReplicaOrInPostgres() {
    Rendered volume = render("history.volume.enabled=true,history.volume.size=2Gi,replicas=1");
    Rendered postgres = render("history.postgresql.existingSecret=db");

    JsonNode claim = volume.get("PersistentVolumeClaim/coxswain-history");
    assertThat(claim.at("/spec/resources/requests/storage").asString()).isEqualTo("2Gi");
    assertThat(claim.at("/metadata/annotations"))
        .isEqualTo(json("{'helm.sh/resource-policy': 'keep'}"));
    assertThat(volume.get("Deployment/coxswain").at("/spec/strategy"))
        .isEqualTo(json("{'type': 'Recreate'}"));
    assertThat(volume.pod().at("/securityContext/fsGroup").asInt()).isEqualTo(65532);
    assertThat(volume.pod().at("/volumes/2/persistentVolumeClaim/claimName").asString())
        .isEqualTo("coxswain-history");
    assertThat(variable(volume, "COXSWAIN_HISTORY_URL"))
        .startsWith(volume.pod().at("/containers/0/volumeMounts/2/mountPath").asString() + "/");
    assertThat(postgres.pod().findValues("secretKeyRef"))
        .containsExactly(json("{'name': 'db', 'key': 'uri'}"));
    assertThat(postgres.objects()).doesNotContainKey("PersistentVolumeClaim/coxswain-history");
  }

  @Test
  void secretsOfTheUsersAreOnlyRead() {
    Rendered chart = render("tls.existingSecret=web,bus.enabled=true,bus.existingSecret=peers");

    assertThat(chart.objects().keySet()).noneMatch(key -> key.startsWith("Secret/"));
    assertThat(variable(chart, "COXSWAIN_HTTP_TLS_SECRET")).endsWith("/web");
    assertThat(variable(chart, "COXSWAIN_BUS_TLS_SECRET")).endsWith("/peers");
    JsonNode rule = chart.get("Role/coxswain-https").at("/rules/0");
    assertThat(rule.path("resourceNames")).map(JsonNode::asString).containsExactly("web");
    assertThat(rule.path("verbs")).map(JsonNode::asString).containsExactly("get");
  }

  @ParameterizedTest
  @CsvSource({"true, https", "false, http"})
  void theIngressUsesThePortThatServesTheApi(boolean tls, String port) {
    Rendered chart =
        render(
            "ingress.enabled=true,ingress.host=jobs.example.com,ingress.tlsSecret=edge",
            "tls.enabled=" + tls + ",config.http.behind-proxy=" + !tls);

    JsonNode ingress = chart.get("Ingress/coxswain").path("spec");
    assertThat(ingress.at("/rules/0/http/paths/0/backend/service/port/name").asString())
        .isEqualTo(port);
    assertThat(ingress.path("tls"))
        .containsExactly(json("{'hosts': ['jobs.example.com'], 'secretName': 'edge'}"));
    assertThat(chart.pod().toString().contains("8443")).isEqualTo(tls);
    assertThat(chart.objects().containsKey("Secret/coxswain-https")).isEqualTo(tls);
  }

  @Test
  void monitoringHasTheShippedRulesAndDashboardAndScrapesOnce() throws IOException {
    Rendered chart =
        render(
            "serviceMonitor.enabled=true,serviceMonitor.labels.release=prometheus",
            "alerts.enabled=true,dashboard.enabled=true");

    Rendered alerts = Rendered.parse(Files.readString(Path.of("k8s/monitoring/alerts.yaml")));
    assertThat(chart.get("PrometheusRule/coxswain").path("spec"))
        .isEqualTo(alerts.get("PrometheusRule/coxswain").path("spec"));
    assertThat(chart.get("ConfigMap/coxswain-dashboard").at("/data/coxswain.json").asString())
        .isEqualTo(Files.readString(Path.of("k8s/monitoring/dashboard.json")));
    JsonNode monitor = chart.get("ServiceMonitor/coxswain");
    JsonNode service = chart.get("Service/coxswain");
    assertThat(monitor.at("/metadata/labels/release").asString()).isEqualTo("prometheus");
    assertThat(monitor.at("/spec/selector/matchLabels")).isEqualTo(service.at("/metadata/labels"));
    assertThat(monitor.at("/spec/endpoints/0/port")).isEqualTo(service.at("/spec/ports/0/name"));
    assertThat(chart.get("Deployment/coxswain").toString()).doesNotContain("prometheus.io");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replica=3 | 'replica' not allowed",
        "replicas=two | /replicas",
        "crds.tfjobs=false | 'tfjobs' not allowed",
        "image.repository=example.com/coxswain:1 | /image/repository",
        "config.http.port=9090 | /config/http/port",
        "config.gc.kinds.batch.resource=jobs | api-version",
        "config.gc.kinds.all.api-version=v1,config.gc.kinds.all.resource=* | /all/resource",
        "config.gc\\.max-ttl=7d | Write it as nested keys",
        "config.cluster=true | Use bus.enabled",
        "config.http.tls-port=443 | Use the values under tls",
        "config.bus.port=1 | Use the values under bus",
        "config.history.url=/a | Use the values under history",
        "history.volume.enabled=true | Set replicas=1",
        "history.volume.enabled=true,history.postgresql.existingSecret=db | only one of",
        "ingress.enabled=true | needs ingress.host",
        "ingress.enabled=true,ingress.host=a,tls.enabled=false | behind-proxy"
      },
      quoteCharacter = '"')
  void aBadValueIsRefusedByName(String values, String message) {
    assertThatThrownBy(() -> render(values)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "'namespace-selector: %s', config.namespace-selector",
    "'gc: {kinds: {k: {api-version: v1, resource: pods, selector: %s }}}',"
        + " config.gc.kinds.k.selector"
  })
  void aSelectorThatHelmReadsAsATagDoesNotSelectEverything(
      String config, String key, @TempDir Path folder) throws IOException {
    Path values = folder.resolve("values.yaml");
    for (String selector : List.of("'!keep'", "[]")) {
      Files.writeString(values, "config:\n  " + config.formatted(selector));
      assertThat(Rendered.chart(CHART, "--values=" + values).get("ConfigMap/coxswain").toString())
          .contains("selector: " + selector);
    }

    Files.writeString(values, "config:\n  " + config.formatted("!keep"));
    assertThatThrownBy(() -> Rendered.chart(CHART, "--values=" + values))
        .hasMessageContaining(key + " is empty");
  }

  private static Rendered render(String... values) {
    return Rendered.chart(CHART, "--set=" + String.join(",", values));
  }

  private static String variable(Rendered chart, String name) {
    return chart
        .pod()
        .at("/containers/0/env")
        .valueStream()
        .filter(variable -> Json.text(variable, "name").equals(name))
        .map(variable -> Json.text(variable, "value"))
        .findFirst()
        .orElseThrow();
  }

  /** The chart's file has the same keys as the one in {@code k8s}, but not its comments. */
  private static void parseConfiguration(Map<String, JsonNode> objects) {
    ObjectNode data = objects.get("ConfigMap/coxswain").withObject("/data");
    Object keys = new Yaml().load(Json.text(data, "coxswain.yaml"));
    data.set("coxswain.yaml", Json.MAPPER.valueToTree(keys));
  }
}

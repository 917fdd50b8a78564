package io.coxswain.cli.doctor;

import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.config.DeployedConfiguration;
import io.coxswain.cli.manifest.TextFile;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.operator.OperatorOptions;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCheckTest {
  private static final String FILE =
      "{'name': 'COXSWAIN_HISTORY_URL', 'value': '/data/history.db'}";
  private static final String FROM_SECRET =
      "{'name': 'COXSWAIN_HISTORY_URL', 'valueFrom': {'secretKeyRef': {'name': 'db', 'key':"
          + " 'uri'}}}";

  private final Map<String, String> answers = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "1, Recreate, persistentVolumeClaim, Bound, OK The history is kept in the file"
        + " /data/history.db",
    "2, Recreate, persistentVolumeClaim, Bound, ERROR .* serves one replica",
    "1, RollingUpdate, persistentVolumeClaim, Bound, ERROR .* serves one replica",
    "1, Recreate, persistentVolumeClaim, Pending, ERROR The claim data of the history is not bound",
    "1, Recreate, emptyDir, '', WARNING .* goes with the pod"
  })
  void aFileNeedsOneReplicaAndALastingVolume(
      int replicas, String strategy, String volume, String phase, String finding) {
    answers.put(
        "persistentvolumeclaims/data", json("{'status': {'phase': '%s'}}", phase).toString());

    assertThat(check(FILE, replicas, strategy, volume))
        .singleElement()
        .asString()
        .containsPattern(finding);
  }

  @ParameterizedTest
  @CsvSource({
    "uri, postgresql://ada:hunter2@db/jobs, OK The history is kept in postgresql://db/jobs",
    "uri, mysql://ada:hunter2@db/jobs, ERROR .* is not valid",
    "url, postgresql://ada:hunter2@db/jobs, ERROR .* does not exist"
  })
  void theSecretIsCheckedAndNeverShown(String key, String url, String finding) {
    answers.put(
        "secrets/db",
        json(
                "{'data': {'%s': '%s'}}",
                key, Base64.getEncoder().encodeToString((url + "\n").getBytes(UTF_8)))
            .toString());

    assertThat(check(FROM_SECRET, 2, "RollingUpdate", "emptyDir"))
        .singleElement()
        .asString()
        .containsPattern(finding)
        .doesNotContain("hunter2");
  }

  @Test
  void eachReplicaIsAskedWhetherItCanWrite() {
    String pod =
        "{'metadata': {'name': '%s'}, 'spec': {'containers': [{'ports': [{'name': 'http',"
            + " 'containerPort': 8080}]}]}, 'status': {'phase': 'Running'}}";
    answers.put(
        "pods",
        "{\"items\": " + Stream.of("a", "b", "c").map(name -> json(pod, name)).toList() + "}");
    answers.put(
        "pods/a:8080/proxy/metrics",
        "# HELP coxswain_history_up 1 if it worked\ncoxswain_history_up 1.0\n");
    answers.put(
        "pods/b:8080/proxy/metrics",
        "# HELP coxswain_history_up 1 if it worked\ncoxswain_history_up 0.0\n");

    assertThat(
            check(
                "{'name': 'COXSWAIN_HISTORY_URL', 'value': 'postgresql://ada:hunter2@db/jobs'}",
                3,
                "",
                "emptyDir"))
        .noneMatch(finding -> finding.contains("hunter2"))
        .map(finding -> finding.substring(0, 24))
        .containsExactly(
            "WARNING The password of ",
            "OK The replica a writes ",
            "WARNING The replica b ca",
            "UNKNOWN Cannot read the ");
  }

  private List<String> check(String variable, int replicas, String strategy, String volume) {
    Deployment deployment =
        new Deployment(
            json(
                "{'metadata': {'namespace': 'ops', 'name': 'coxswain'}, 'spec': {'replicas': %d,"
                    + " 'strategy': {'type': '%s'}, 'template': {'spec': {'containers': [{'env': ["
                    + variable
                    + "], 'volumeMounts': [{'name': 'v', 'mountPath': '/data'}]}],"
                    + " 'volumes': [{'name': 'v', '%s': {'claimName': 'data'}}]}}}}",
                replicas,
                strategy,
                volume));
    ClusterReader cluster =
        new ClusterReader(
            request -> {
              String answer =
                  answers.get(request.path().replaceAll("^/api/v1/namespaces/ops/|\\?.*", ""));
              return Future.succeededFuture(
                  answer == null ? ApiResponse.of(404, "") : ApiResponse.of(200, answer));
            });
    OperatorOptions options =
        DeployedConfiguration.read(new TextFile("", ""), deployment.variables(), List.of());
    List<String> findings = new ArrayList<>();
    new HistoryCheck(cluster, new Installation(Optional.of(deployment), options, Optional.empty()))
        .run(
            finding ->
                findings.add(finding.level() + " " + finding.text() + " " + finding.remedy()));
    return findings;
  }
}

package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.coxswain.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks what the commands can tell of a job on real kubelets, after its TTL has deleted it. */
@EndToEnd
class HistoryE2E {
  /**
   * Each attempt works for as many seconds as its argument says, and then fails in its own way. It
   * reads its own clock, and gives the node one more second to store its output.
   */
  private static final String JOB =
      """
      apiVersion: kubeflow.org/v1
      kind: TFJob
      metadata:
        name: night
        annotations: {coxswain.io/recovery: gang}
      spec:
        runPolicy: {backoffLimit: 2, ttlSecondsAfterFinished: 0}
        tfReplicaSpecs:
          Worker:
            restartPolicy: OnFailure
            template:
              spec:
                containers:
                  - name: tensorflow
                    image: %s
                    args: ["24"]
                    command:
                      - sh
                      - -c
                      - |
                        [ $0 = 0 ] && echo '{"seconds": 0}' > /dev/termination-log && exit 0
                        read began rest < /proc/uptime; sleep $0; read ended rest < /proc/uptime
                        echo "ran from $began to $ended"
                        case $COXSWAIN_ATTEMPT in
                          0) printf 'Traceback (most recent call last):\\n  File "train.py", line 43, in step\\nKeyError: lr\\n'
                             sleep 1; exit 1 ;;
                          1) sleep 1; sh -c 'kill -SEGV $$$$'; exit $? ;;
                          *) sleep 1; exit 3 ;;
                        esac
      """;

  /** Serves one fixed page where the operator would be, since the suite's own runs in no pod. */
  private static final String STAND_IN =
      """
      {"spec": {"terminationGracePeriodSeconds": 1, "containers": [{"name": "web", "image": "%s",
        "ports": [{"name": "http", "containerPort": 8080}], "readinessProbe": {"tcpSocket": {"port": 8080}, "periodSeconds": 1},
        "command": ["sh", "-c", "mkdir -p /tmp/api/v1; seq 200000 > /tmp/api/v1/usage; exec busybox httpd -f -p 8080 -h /tmp"]}]}}
      """;

  private static final Pattern CLOCK = Pattern.compile("ran from (\\S+) to (\\S+)");
  private static final String SERVER = "--server=" + OperatorProcess.ADDRESS;

  @Test
  @EndToEnd(EndToEnd.Needs.NAMESPACE_FOR_LONG)
  void aJobThatFailedThreeWaysAndExpiredIsReadRerunAndAccountedFor(
      Namespace namespace, @TempDir Path scratch) throws IOException {
    String token = namespace.viewerToken(scratch);
    namespace.submit(JOB.formatted(RealCluster.BASE_IMAGE));
    String followed = namespace.coxswain("logs", "night", "--follow", SERVER, token);
    LongAwait.await("the job to expire")
        .until(() -> namespace.namesOf("kubeflow.org/v1", "tfjobs").isEmpty());

    assertThat(CLOCK.matcher(followed).results()).hasSize(3);
    assertThatThrownBy(() -> namespace.coxswain("logs", "night", SERVER))
        .hasMessageContaining("kubectl create token");
    assertThat(namespace.coxswain("logs", "night", "--attempt=0", SERVER, token))
        .contains("worker-0 | Traceback", "worker-0 | KeyError: lr");
    String saved = namespace.coxswain("logs", "night", SERVER, token);
    assertThat(saved)
        .containsSubsequence(
            "Attempt 0",
            "KeyError at train.py:43",
            "Attempt 1",
            "SIGSEGV",
            "Attempt 2",
            "exit code 3");

    List<Double> runs =
        CLOCK
            .matcher(saved)
            .results()
            .map(run -> Double.parseDouble(run.group(2)) - Double.parseDouble(run.group(1)) + 1)
            .toList();
    double byProgram = runs.stream().mapToDouble(Double::doubleValue).sum();
    JsonNode hours =
        Json.parse(namespace.coxswain("usage", "-ojson", SERVER, token)).at("/total/podHours");
    System.out.printf(
        "The program ran for %.1f s, and usage says %.1f s%n",
        byProgram, hours.path("training").asDouble() * 3600);
    assertThat(runs).hasSize(3);
    assertThat(hours.path("training").asDouble() * 3600).isCloseTo(byProgram, withinPercentage(5));
    assertThat(hours.path("total").asDouble() * 3600).isCloseTo(byProgram, withinPercentage(5));

    String argument = "--set=spec.tfReplicaSpecs.Worker.template.spec.containers[0].args[0]=0";
    String again = namespace.coxswain("rerun", "night", argument, SERVER, token).strip();
    assertThat(namespace.coxswain("wait", again, SERVER, token)).isEmpty();
    LongAwait.await("its result")
        .untilAsserted(
            () ->
                assertThat(namespace.coxswain("history", SERVER, token))
                    .containsPattern("night-r\\w+ +Succeeded .*\\{\"seconds\": 0}")
                    .containsPattern("night +Failed +2 "));
  }

  @Test
  void withoutAnAddressACommandForwardsAPortIfItMay(Namespace namespace, @TempDir Path scratch)
      throws IOException {
    namespace.kubectl(
        "run",
        "web",
        "--image=" + RealCluster.BASE_IMAGE,
        "--labels=app.kubernetes.io/name=coxswain",
        "--overrides=" + STAND_IN.formatted(RealCluster.BASE_IMAGE));
    namespace.kubectl("wait", "--for=condition=Ready", "--timeout=5m", "pod/web");
    String operator = "--operator-namespace=" + namespace.name();

    assertThat(namespace.coxswain("usage", "-ocsv", operator).lines().count()).isEqualTo(200_000);

    namespace.kubectl("create", "role", "pods", "--verb=get,list", "--resource=pods");
    namespace.kubectl("create", "rolebinding", "pods", "--role=pods", "--user=lister");
    ObjectNode config =
        (ObjectNode)
            Json.parse(
                namespace.cluster().kubectl("config", "view", "--raw", "--flatten", "-ojson"));
    config.withObject("/users/0/user").put("as", "lister");
    Path lister = Files.writeString(scratch.resolve("kubeconfig"), Json.write(config));
    LongAwait.await("the user's rights")
        .untilAsserted(() -> namespace.kubectl("--as=lister", "get", "pods"));
    assertThatThrownBy(() -> namespace.coxswain("usage", operator, "--kubeconfig=" + lister))
        .hasMessageContaining("pods/portforward")
        .hasMessageNotContaining("\tat ");
  }
}

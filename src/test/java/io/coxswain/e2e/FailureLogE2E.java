package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Checks that failure logs are saved from a real kubelet, and that Kubernetes deletes them with
 * their job.
 */
@EndToEnd
class FailureLogE2E {
  /**
   * A job that fails once in each pod. The arguments are its name, restart policy and image.
   *
   * <p>On a busy node, containerd can drop the output that is still on its way when a container
   * exits. So the program closes its output, and exits only once the node has stored all of it.
   */
  private static final String JOB =
      """
      apiVersion: kubeflow.org/v1
      kind: TFJob
      metadata: {name: %s}
      spec:
        runPolicy: {backoffLimit: 5}
        tfReplicaSpecs:
          Worker:
            restartPolicy: %s
            template:
              spec:
                terminationGracePeriodSeconds: 1
                volumes:
                  - {name: scratch, emptyDir: {}}
                  - {name: logs, hostPath: {path: /var/log/pods}}
                containers:
                  - name: tensorflow
                    image: %s
                    env: [{name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}]
                    volumeMounts:
                      - {name: scratch, mountPath: /scratch}
                      - {name: logs, mountPath: /logs, readOnly: true}
                    command:
                      - sh
                      - -c
                      - |
                        [ -e /scratch/failed ] && echo resumed && exec sleep 600
                        touch /scratch/failed; seq 5000; printf 'Traceback\\nKeyError'
                        exec >&- 2>&-
                        until grep -q KeyError /logs/*_$POD_UID/tensorflow/0.log; do sleep 0.1; done
                        exit 137
      """;

  @Test
  void logsOutliveAReplacedPodAndARestartInPlaceButNotTheirJob(Namespace namespace) {
    namespace.submit(JOB.formatted("in-place", "OnFailure", RealCluster.BASE_IMAGE));
    namespace.submit(JOB.formatted("replaced", "ExitCode", RealCluster.BASE_IMAGE));

    LongAwait.await("both jobs' logs")
        .untilAsserted(
            () -> {
              JsonNode logs = namespace.get("coxswain.io/v1", "failurelogs").path("items");
              assertThat(logs.valueStream().map(log -> log.at("/first/0/text").asString("")))
                  .hasSize(2)
                  .allMatch(text -> text.endsWith("\n5000\nTraceback\nKeyError"))
                  .allMatch(text -> text.lines().count() >= 200);
              assertThat(logs.at("/1/latest")).as("of a later pod").isNotEmpty();
            });
    assertThat(namespace.kubectl("get", "events,pods", "-o", "jsonpath={..message}"))
        .contains("exit code 137")
        .doesNotContain("KeyError");

    namespace.kubectl("delete", "tfjobs", "--all");
    LongAwait.await("the logs to be deleted")
        .until(() -> namespace.namesOf("coxswain.io/v1", "failurelogs"), List.of()::equals);
  }
}

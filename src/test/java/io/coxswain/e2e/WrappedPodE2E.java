package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks what a real kubelet, container runtime and scheduler make of pods with a wrapper. */
@EndToEnd
class WrappedPodE2E {
  /** The arguments are the image, the path of a volume that holds busybox, and the command. */
  private static final String JOB =
      """
      apiVersion: kubeflow.org/v1
      kind: TFJob
      metadata: {name: j, annotations: {coxswain.io/restart: in-place}}
      spec:
        runPolicy: {cleanPodPolicy: None}
        tfReplicaSpecs:
          Worker:
            replicas: 2
            restartPolicy: ExitCode
            template:
              spec:
                automountServiceAccountToken: false
                terminationGracePeriodSeconds: 1
                securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
                volumes: [{name: data, emptyDir: {}}]
                initContainers:
                  - name: stage
                    image: %1$s
                    command: [sh, -c, "echo staged >>/data/runs; cp /bin/busybox /data"]
                    volumeMounts: [{name: data, mountPath: /data}]
                    securityContext: &restricted
                      {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
                containers:
                  - name: tensorflow
                    image: %1$s
                    volumeMounts: [{name: data, mountPath: %2$s}]
                    securityContext: *restricted
                    command: %3$s
      """;

  /** It answers SIGTERM with exit code 0, and exits with whatever code is written to a file. */
  private static final String PROGRAM =
      """
      [sh, -c, "trap 'exit 0' TERM; echo attempt $COXSWAIN_ATTEMPT $(cat /data/runs);
       until [ -s /data/exit ]; do sleep 0.1; done; code=$(cat /data/exit); rm /data/exit; exit $code"]\
      """
          .replace("\n", "");

  @Test
  void aRestrictedPodRestartsInPlaceLeavesABadNodeAndEndsWithItsJob(Namespace namespace) {
    namespace.kubectl(
        "label", "namespace", namespace.name(), "pod-security.kubernetes.io/enforce=restricted");
    SubmittedJob job = namespace.submit(JOB.formatted(RealCluster.BASE_IMAGE, "/data", PROGRAM));
    RealPod peer = namespace.pod("j-worker-0");
    RealPod culprit = namespace.pod("j-worker-1");
    awaitAttempt(job, 0, peer, culprit);
    List<String> uids = List.of(peer.uid(), culprit.uid());
    String badNode = culprit.node();
    boolean peerHasOwnNode = !peer.node().equals(badNode);

    exit(culprit, 139);
    awaitAttempt(job, 1, peer, culprit);
    assertThat(List.of(peer.uid(), culprit.uid())).isEqualTo(uids);

    exit(culprit, 139);
    awaitAttempt(job, 2, peer, culprit);
    assertThat(culprit.node()).isNotEqualTo(badNode);
    assertThat(peer.uid().equals(uids.get(0))).as("the peer is kept").isEqualTo(peerHasOwnNode);

    exit(culprit, 3);
    exit(peer, 3);
    assertThat(job.awaitFailure().path("retries").asInt()).isEqualTo(2);
    for (RealPod pod : List.of(peer, culprit)) {
      LongAwait.await(pod.name() + " to end")
          .until(() -> pod.read().at("/status/phase").asString().equals("Failed"));
    }
    assertThat(
            namespace
                .get("coxswain.io/v1", "failurelogs")
                .at("/items/0/latest/0/text")
                .asString(""))
        .contains("attempt 2 staged");
  }

  @Test
  void anImageWithNoShellGetsNewPodsForFree(Namespace namespace) {
    // The volume hides the image's /bin, and with it the shell.
    SubmittedJob job =
        namespace.submit(JOB.formatted(RealCluster.BASE_IMAGE, "/bin", "[/bin/busybox, \"true\"]"));

    job.awaitSuccess();

    assertThat(job.onlyRestart(0).path("reason").asString()).isEqualTo("InPlaceUnavailable");
    assertThat(job.status().at("/coxswain/warnings/0").asString()).contains("has no /bin/sh");
  }

  /** One "staged" shows that the volume was kept, and that the init container ran only once. */
  private static void awaitAttempt(SubmittedJob job, int attempt, RealPod... pods) {
    for (RealPod pod : pods) {
      job.awaitWhileLive(
          pod.name() + " in attempt " + attempt,
          () -> pod.log().endsWith("attempt " + attempt + " staged\n"));
    }
  }

  /** The write is delayed, because the container's exit would kill a command that still runs. */
  private static void exit(RealPod pod, int code) {
    pod.namespace()
        .kubectl(
            "exec",
            pod.name(),
            "-c",
            "tensorflow",
            "--",
            "sh",
            "-c",
            "(sleep 1; echo " + code + " >/data/exit) >/dev/null 2>&1 &");
  }
}

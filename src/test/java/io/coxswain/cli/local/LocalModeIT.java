package io.coxswain.cli.local;

import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.local.host.Scripts;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the {@code local} and {@code demo} commands of the packaged jar. */
class LocalModeIT {
  private static final String HELLO =
      Path.of("k8s/examples/tfjob-hello.yaml").toAbsolutePath().toString();

  @TempDir Path directory;

  @Test
  void jobsThatSucceedPrintTheirOutputAndExitWithZero() throws Exception {
    write(
        "two.yaml",
        job("{name: reader, namespace: team}", "echo $WORD; echo kept > result")
            + """
                          envFrom: [{configMapRef: {name: words}}]
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: words, namespace: team}, data: {WORD: ahoy}}
            """);

    try (Invocation run = new Invocation(directory, "local", HELLO, "two.yaml")) {
      run.assertExitsWith(0);

      assertThat(run.output())
          .containsPattern("(?m)^hello-worker-0 +\\| Hello from hello-worker-0.*\"127.0.0.1:\\d+\"")
          .containsPattern("(?m)^hello-worker-1 +\\| Hello from hello-worker-1")
          .containsPattern("(?m)^team/reader-worker-0 +\\| ahoy$")
          .contains(
              "==> Images are ignored",
              "==> TFJob hello Succeeded",
              "==> TFJob team/reader Succeeded")
          .endsWith("==> 2 of 2 jobs succeeded\n");
      assertThat(directory.resolve("result")).hasContent("kept");
    }
  }

  @Test
  void persistentVolumesKeepTheirDataBetweenRuns() throws Exception {
    Path absent = directory.resolve("absent");
    write(
        "counting.yaml",
        job("{name: counting}", "for d in /a /b /c; do echo run >> $d/runs; done")
            + """
                          volumeMounts:
                            - {name: a, mountPath: /a}
                            - {name: b, mountPath: /b}
                            - {name: c, mountPath: /c}
                      volumes:
                        - {name: a, persistentVolumeClaim: {claimName: results}}
                        - {name: b, hostPath: {path: '%s', type: DirectoryOrCreate}}
                        - {name: c, nfs: {server: files.invalid, path: /export}}
            """
                .formatted(absent));

    for (int runs = 1; runs <= 2; runs++) {
      try (Invocation run = new Invocation(directory, "local", "counting.yaml")) {
        run.assertExitsWith(0);

        for (String volume : List.of("Claim results", "Host path " + absent, "Volume c")) {
          Path kept = Path.of(run.awaitOutput("==> \\Q" + volume + "\\E is kept in (.+)\n"));
          assertThat(kept).startsWith(Invocation.dataHome(directory));
          assertThat(kept.resolve("runs")).hasContent("run\n".repeat(runs));
        }
      }
    }
    assertThat(absent).doesNotExist();
    assertThat(Files.getPosixFilePermissions(Invocation.dataHome(directory).resolve("coxswain")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aJobThatWaitsForAVolumeNamesIt() throws Exception {
    write(
        "waiting.yaml",
        job("{name: waiting}", "true")
            + """
                          volumeMounts: [{name: keys, mountPath: /keys}]
                      volumes: [{name: keys, secret: {secretName: absent}}]
            """);

    try (Invocation run = new Invocation(directory, "local", "waiting.yaml")) {
      assertThat(run.awaitOutput("==> TFJob waiting (.*FailedMount.*)\n"))
          .contains("volume \"keys\"", "secret \"absent\" not found");
    }
  }

  @Test
  void oneFailedJobFailsTheRunAndSaysWhy() throws Exception {
    write("bad.yaml", job("{name: bad}", "echo out of data; exit 3"));

    try (Invocation run = new Invocation(directory, "local", "bad.yaml", HELLO)) {
      run.assertExitsWith(1);

      assertThat(run.output())
          .containsPattern("bad-worker-0 +\\| out of data\n")
          .containsPattern("==> TFJob bad Failed: .*bad-worker-0.* exit code 3 ")
          .endsWith("==> 1 of 2 jobs succeeded\n");
    }
  }

  @Test
  void nothingRunsIfTheApiServerRefusesOneObject() throws Exception {
    write("good.yaml", job("{name: good}", "touch ran"));
    write(
        "typo.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: words}, data: {no key: a}}");

    try (Invocation run = new Invocation(directory, "local", "good.yaml", "typo.yaml")) {
      run.assertExitsWith(1);

      assertThat(run.output())
          .contains("coxswain: typo.yaml:1: ConfigMap words: the API server refused", "no key");
      assertThat(directory.resolve("ran")).doesNotExist();
    }
  }

  @Test
  void inputThatCannotWorkIsRefusedBeforeAnythingStarts() throws Exception {
    write("wrong.yaml", job("{name: Wrong}", "true"));
    write("held.yaml", job("{name: held}", "true") + "  runPolicy: {suspend: true}");
    write("bare.yaml", job("{name: bare}", "true").replace("command:", "args:"));
    write("idle.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: words}}");

    assertRefused(1, "absent.yaml: there is no such file", "local", "absent.yaml");
    assertRefused(1, "wrong.yaml:3: error: TFJob Wrong: metadata.name", "local", "wrong.yaml");
    assertRefused(1, "remove spec.runPolicy.suspend", "local", "held.yaml");
    assertRefused(1, "has no command; set one", "local", "bare.yaml");
    assertRefused(1, "the files hold no job", "local", "idle.yaml");
    assertRefused(1, "serve only team", "local", "--namespace=team", HELLO);
    assertRefused(2, "log.level", "demo", "--log-level=loud");
  }

  @Test
  void withoutFilesItServesClientsUntilCtrlCWhichLeavesNoProcess() throws Exception {
    String ignoresSignals = "trap \"\" TERM INT; setsid sleep 600 & echo child $!; wait";
    Path first = write("first.yaml", job("{name: first}", ignoresSignals));
    Path second = write("second.yaml", job("{name: second}", "echo process $$$$; exec sleep 600"));

    try (Invocation run = new Invocation(directory, "local")) {
      File kubeconfig = new File(run.awaitOutput("export KUBECONFIG=(.+)\n"));
      try (KubernetesClient client =
          new KubernetesClientBuilder().withConfig(Config.fromKubeconfig(kubeconfig)).build()) {
        new ManifestApplier(client).create(ManifestReader.read(first));
        new ManifestApplier(client).create(ManifestReader.read(second));
        long ofSecond = Long.parseLong(run.awaitOutput("\\| process (\\d+)\n"));
        assertThat(Scripts.isRunning(ofSecond)).isTrue();
        client.genericKubernetesResources("kubeflow.org/v1", "TFJob").withName("second").delete();
        run.awaitOutput("==> TFJob second (Deleted)");
        await().atMost(Duration.ofMinutes(1)).until(() -> !Scripts.isRunning(ofSecond));
      }
      long child = Long.parseLong(run.awaitOutput("\\| child (\\d+)\n"));
      URI page =
          URI.create(
              run.awaitOutput(
                  "==> The jobs are shown at (http://127.0.0.1:\\d+/\\?token=\\w{64})\n"));
      assertThat(fetch(page)).contains("<html");
      assertThat(fetch(page.resolve("/api/v1/jobs"))).contains("\"first\"");
      List<Long> processes = run.descendants();
      assertThat(processes).contains(child);

      run.pressCtrlC();

      run.assertExitsWith(130);
      assertThat(processes).noneMatch(Scripts::isRunning);
    }
  }

  @Test
  void onlyThePrintedTokenShowsAFailedJobsLogAndItCanChangeNothing() throws Exception {
    Path failing = write("failing.yaml", job("{name: failing}", "echo the key is hunter2; exit 1"));

    try (Invocation run = new Invocation(directory, "local")) {
      File kubeconfig = new File(run.awaitOutput("export KUBECONFIG=(.+)\n"));
      URI job =
          URI.create(run.awaitOutput("shown at (\\S+)\\?") + "api/v1/jobs/default/tfjob/failing");
      String token = run.awaitOutput("\\?token=(\\w+)\n");
      Config asPage = Config.fromKubeconfig(kubeconfig);
      asPage.setOauthToken(token);
      try (KubernetesClient admin =
              new KubernetesClientBuilder().withConfig(Config.fromKubeconfig(kubeconfig)).build();
          KubernetesClient page = new KubernetesClientBuilder().withConfig(asPage).build()) {
        assertThatThrownBy(
                () ->
                    page.genericKubernetesResources("kubeflow.org/v1", "TFJob")
                        .load(failing.toFile())
                        .create())
            .hasMessageContaining("coxswain-page\" cannot create");
        new ManifestApplier(admin).create(ManifestReader.read(failing));
      }
      run.awaitOutput("==> TFJob failing (Failed)");

      eventually(() -> assertThat(fetch(job, token)).contains("the key is hunter2"));
      assertThat(fetch(job)).contains("exit code 1", "pods/log").doesNotContain("hunter2");
      assertThat(fetch(job, "0".repeat(64))).contains("does not accept").doesNotContain("hunter2");
    }
  }

  /**
   * TensorFlow is too large to install here, so a script replaces Python and prints the same lines
   * as the example.
   */
  @Test
  void theDemoKillsAWorkerAfterItsThirdCheckpointAndBothRestart() throws Exception {
    Path bin = directory.resolve("bin");
    Scripts.write(
        bin.resolve("python3"),
        """
        [ -n "$TF_CONFIG" ] || exit 0
        if [ "$COXSWAIN_ATTEMPT" != 0 ]; then echo "resumed from $(cat "$CHECKPOINT_DIR/$HOSTNAME")"; exit 0; fi
        mkdir -p "$CHECKPOINT_DIR"
        echo 3 > "$CHECKPOINT_DIR/$HOSTNAME"
        until [ -s "$CHECKPOINT_DIR/train-worker-0" ]; do sleep 0.1; done
        for n in 1 2 3; do echo "step $n, checkpoint saved"; done
        exec sleep 600
        """);

    try (Invocation run =
        new Invocation(directory, Map.of("PATH", bin + ":" + System.getenv("PATH")), "demo")) {
      run.assertExitsWith(0);

      assertThat(run.output())
          .containsSubsequence(
              "train-worker-1 | step 3, checkpoint saved",
              "==> Killing train-worker-1",
              "==> TFJob train Restarting",
              "137",
              "==> TFJob train Succeeded")
          .contains("train-worker-0 | resumed from 3", "train-worker-1 | resumed from 3")
          .containsOnlyOnce("==> Killing");
      assertThat(Invocation.dataHome(directory)).doesNotExist();
    }
  }

  private void assertRefused(int code, String message, String... arguments) throws Exception {
    try (Invocation run = new Invocation(directory, arguments)) {
      run.assertExitsWith(code);
      assertThat(run.output()).contains(message).doesNotContain("==> Starting");
    }
  }

  private static String fetch(URI address) throws IOException {
    try (InputStream answer = address.toURL().openStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  private static String fetch(URI address, String token) throws IOException {
    URLConnection request = address.toURL().openConnection();
    request.setRequestProperty("Authorization", "Bearer " + token);
    try (InputStream answer = request.getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }

  private static String job(String metadata, String script) {
    return """
    apiVersion: kubeflow.org/v1
    kind: TFJob
    metadata: %s
    spec:
      tfReplicaSpecs:
        Worker:
          template:
            spec:
              containers:
                - name: tensorflow
                  image: busybox
                  command: [sh, -c, '%s']
    """
        .formatted(metadata, script);
  }
}

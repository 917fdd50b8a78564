package io.coxswain.cli.local;

import static io.coxswain.cli.local.ShellJobs.job;
import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.cli.manifest.TextFile;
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
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests {@code local} without files, which serves clients until Ctrl-C, on the packaged jar. The
 * tests share one process, and the last one stops it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LocalServerIT {
  @TempDir static Path directory;

  private static Invocation run;
  private static File kubeconfig;

  @BeforeAll
  static void start() throws Exception {
    run = new Invocation(directory, "local");
    kubeconfig = new File(run.awaitOutput("export KUBECONFIG=(.+)\n"));
    // The operator reports a missing volume only after 10 s, which pass while other tests run.
    submit(
        job("{name: waiting}", "true")
            + """
                          volumeMounts: [{name: keys, mountPath: /keys}]
                      volumes: [{name: keys, secret: {secretName: absent}}]
            """);
  }

  @AfterAll
  static void stop() {
    run.close();
  }

  @Test
  @Order(1)
  void onlyThePrintedTokenShowsAFailedJobsLogAndItCanChangeNothing() throws Exception {
    String failing = job("{name: failing}", "echo the key is hunter2; exit 1");
    URI job =
        URI.create(run.awaitOutput("shown at (\\S+)\\?") + "api/v1/jobs/default/tfjob/failing");
    String token = run.awaitOutput("\\?token=(\\w+)\n");
    Config asPage = Config.fromKubeconfig(kubeconfig);
    asPage.setOauthToken(token);
    try (KubernetesClient page = new KubernetesClientBuilder().withConfig(asPage).build()) {
      File file = Files.writeString(directory.resolve("failing.yaml"), failing).toFile();
      assertThatThrownBy(
              () -> page.genericKubernetesResources("kubeflow.org/v1", "TFJob").load(file).create())
          .hasMessageContaining("coxswain-page\" cannot create");
    }
    submit(failing);
    run.awaitOutput("==> TFJob failing (Failed)");

    eventually(() -> assertThat(fetch(job, token)).contains("the key is hunter2"));
    assertThat(fetch(job)).contains("exit code 1", "pods/log").doesNotContain("hunter2");
    assertThat(fetch(job, "0".repeat(64))).contains("does not accept").doesNotContain("hunter2");
  }

  @Test
  @Order(2)
  void deletingAJobEndsItsProcess() throws Exception {
    submit(job("{name: deleted}", "echo process $$$$; exec sleep 600"));
    long process = Long.parseLong(run.awaitOutput("\\| process (\\d+)\n"));
    assertThat(Scripts.isRunning(process)).isTrue();

    try (KubernetesClient admin = admin()) {
      admin.genericKubernetesResources("kubeflow.org/v1", "TFJob").withName("deleted").delete();
    }

    run.awaitOutput("==> TFJob deleted (Deleted)");
    await().atMost(Duration.ofMinutes(1)).until(() -> !Scripts.isRunning(process));
  }

  @Test
  @Order(3)
  void aJobThatWaitsForAVolumeNamesIt() throws Exception {
    assertThat(run.awaitOutput("==> TFJob waiting (.*FailedMount.*)\n"))
        .contains("volume \"keys\"", "secret \"absent\" not found");
  }

  @Test
  @Order(4)
  void itServesThePageUntilCtrlCWhichLeavesNoProcess() throws Exception {
    String ignoresSignals = "trap \"\" TERM INT; setsid sleep 600 & echo child $!; wait";
    submit(job("{name: stubborn}", ignoresSignals));
    long child = Long.parseLong(run.awaitOutput("\\| child (\\d+)\n"));
    URI page =
        URI.create(
            run.awaitOutput(
                "==> The jobs are shown at (http://127.0.0.1:\\d+/\\?token=\\w{64})\n"));
    assertThat(fetch(page)).contains("<html");
    assertThat(fetch(page.resolve("/api/v1/jobs"))).contains("\"stubborn\"");
    List<Long> processes = run.descendants();
    assertThat(processes).contains(child);

    run.pressCtrlC();

    run.assertExitsWith(130);
    assertThat(processes).noneMatch(Scripts::isRunning);
  }

  private static void submit(String yaml) {
    try (KubernetesClient admin = admin()) {
      new ManifestApplier(admin).create(ManifestReader.read(new TextFile("job.yaml", yaml)));
    }
  }

  private static KubernetesClient admin() {
    return new KubernetesClientBuilder().withConfig(Config.fromKubeconfig(kubeconfig)).build();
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
}

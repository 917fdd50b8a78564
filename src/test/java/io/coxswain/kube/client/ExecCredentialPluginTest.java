package io.coxswain.kube.client;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.kube.StartupException;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.ExecConfigBuilder;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecCredentialPluginTest {
  private static final String VERSION = "client.authentication.k8s.io/v1";

  @TempDir Path folder;

  @Test
  void aTokenIsKeptUntilItIsAboutToExpire() throws IOException {
    Kubeconfig kubeconfig = withPlugin("cat answer");
    writeOutput("short", Instant.now().plusSeconds(30));
    Config current = kubeconfig.load();
    assertThat(current.getAutoOAuthToken()).isEqualTo("short");

    writeOutput("long", Instant.now().plusSeconds(3600));
    assertThat(kubeconfig.reload(current, false).getAutoOAuthToken()).isEqualTo("long");

    writeOutput("unasked", Instant.now().plusSeconds(3600));
    assertThat(kubeconfig.reload(current, false).getAutoOAuthToken()).isEqualTo("long");
  }

  @Test
  void aTokenThatTheServerRejectsIsReplacedBeforeItExpires() throws IOException {
    Kubeconfig kubeconfig = withPlugin("cat answer");
    writeOutput("old", Instant.now().plusSeconds(3600));
    Config current = kubeconfig.load();
    writeOutput("new", Instant.now().plusSeconds(3600));

    assertThat(kubeconfig.reload(current, true).getAutoOAuthToken()).isEqualTo("new");
  }

  @Test
  void thePluginGetsTheClusterInfoAndMayWriteToStandardError() throws IOException {
    Kubeconfig kubeconfig =
        withPlugin("echo \"$KUBERNETES_EXEC_INFO\" > \"$OUT\"; echo note >&2; cat answer");
    writeOutput("token", Instant.now().plusSeconds(3600));

    assertThat(kubeconfig.load().getAutoOAuthToken()).isEqualTo("token");
    assertThat(Json.parse(Files.readString(folder.resolve("info"))))
        .isEqualTo(
            json(
                "{'apiVersion': '%s', 'kind': 'ExecCredential', 'spec': {'interactive': false,"
                    + " 'cluster': {'server': 'https://127.0.0.1:1', 'tls-server-name': 'api',"
                    + " 'config': {'audience': 'ml'}}}}",
                VERSION));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          exit 3                      | exited with 3
          echo hunter2                | did not print an ExecCredential in JSON
          echo '{"apiVersion": "v0"}' | did not answer in the kubeconfig's version
          echo '{"apiVersion": "client.authentication.k8s.io/v1"}' | gave neither a token nor
          yes                         | printed 1 MiB or more
          """)
  void aPluginThatFailsIsNamedAndItsOutputIsNotQuoted(String script, String message)
      throws IOException {
    assertThatThrownBy(withPlugin(script)::load)
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith("the credential plugin ./plugin " + message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aPluginThatIsMissingGivesItsInstallHint() throws IOException {
    Kubeconfig kubeconfig = withPlugin("");
    Files.delete(folder.resolve("plugin"));

    assertThatThrownBy(kubeconfig::load).hasMessageEndingWith("cannot be started. Ask for it");
  }

  @Test
  void aPluginThatHangsIsKilled() {
    String marker = "sleep 600; : " + folder;
    ExecCredentialPlugin plugin =
        new ExecCredentialPlugin(
            new ExecConfigBuilder().withCommand("sh").withArgs("-c", marker).build(),
            folder,
            Json.object());

    assertThatThrownBy(() -> plugin.run(Duration.ofSeconds(1)))
        .hasMessage("the credential plugin sh did not end within 1s");
    eventually(
        () ->
            assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(marker)));
  }

  private void writeOutput(String token, Instant expiry) throws IOException {
    Files.writeString(
        folder.resolve("answer"),
        json(
                "{'apiVersion': '%s', 'status': {'token': '%s', 'expirationTimestamp': '%s'}}",
                VERSION, token, expiry)
            .toString());
  }

  /** The plugin is a shell script beside the kubeconfig, and runs in that folder. */
  private Kubeconfig withPlugin(String script) throws IOException {
    Path plugin =
        Files.writeString(folder.resolve("plugin"), "#!/bin/sh\ncd \"${0%/*}\"\n" + script + "\n");
    assertThat(plugin.toFile().setExecutable(true)).isTrue();
    return new Kubeconfig(
        Files.writeString(
            folder.resolve("config"),
            """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters:
              - name: c
                cluster:
                  server: https://127.0.0.1:1
                  tls-server-name: api
                  extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: ml}}]
            users:
              - name: u
                user:
                  exec:
                    apiVersion: client.authentication.k8s.io/v1
                    command: ./plugin
                    env: [{name: OUT, value: info}]
                    provideClusterInfo: true
                    installHint: Ask for it
            """));
  }
}

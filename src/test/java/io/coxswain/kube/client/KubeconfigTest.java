package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
  private static final String TWO_CLUSTERS =
      """
      current-context: %s
      contexts:
        - {name: staging, context: {cluster: staging, user: staging}}
        - {name: production, context: {cluster: production, user: production}}
      clusters:
        - {name: staging, cluster: {server: "https://127.0.0.1:%d"}}
        - {name: production, cluster: {server: "https://127.0.0.1:2"}}
      users:
        - {name: staging, user: %s}
        - {name: production, user: {token: production-secret}}
      """;

  @TempDir Path folder;

  @Test
  void aSwitchOfContextDoesNotSendOneClusterAnothersToken() throws IOException {
    Config current = write("staging", 1, "{token: old}").load();

    Config fresh = write("production", 1, "{token: new}").reload(current, false);

    assertThat(fresh.getAutoOAuthToken()).isEqualTo("new");
  }

  @Test
  void aContextThatHasMovedToAnotherServerIsNotFollowed() throws IOException {
    Config current = write("staging", 1, "{token: old}").load();

    assertThatThrownBy(() -> write("staging", 3, "{token: new}").reload(current, false))
        .hasMessageContaining("another server");
  }

  @Test
  void aRelativeTokenFileIsResolvedAgainstTheKubeconfig() throws IOException {
    Kubeconfig kubeconfig = write("staging", 1, "{tokenFile: token}");
    assertThatThrownBy(kubeconfig::load)
        .hasMessage("cannot read the token file " + folder.resolve("token"));

    Files.writeString(folder.resolve("token"), "abc\r\n");
    assertThat(kubeconfig.load().getAutoOAuthToken()).isEqualTo("abc");
  }

  @Test
  void impersonationIsNotDropped() throws IOException {
    Config config = write("staging", 1, "{token: t, as: robot, as-groups: [ml]}").load();

    assertThat(config.getImpersonateUsername()).isEqualTo("robot");
    assertThat(config.getImpersonateGroups()).containsExactly("ml");
  }

  @Test
  void anInvalidKubeconfigIsNotQuotedInTheError() throws IOException {
    assertThatThrownBy(write("staging", 1, "{token: hunter2")::load)
        .hasMessage("the kubeconfig is not valid; check it with kubectl config view");
  }

  @Test
  void aKubeconfigThatIsMissingOrHasNoCurrentContextSaysSo() throws IOException {
    assertThatThrownBy(new Kubeconfig(folder.resolve("none"))::load)
        .hasMessageStartingWith("cannot read the kubeconfig");
    assertThatThrownBy(write("''", 1, "{}")::load)
        .hasMessageStartingWith("no cluster is configured");
  }

  @Test
  void theFirstFileThatNamesAUserOrAClusterWins() throws IOException {
    File first = file("first", TWO_CLUSTERS.formatted("staging", 1, "{as: first}"));
    File second = file("second", TWO_CLUSTERS.formatted("production", 3, "{as: second}"));

    KubeconfigFiles merged = new KubeconfigFiles(List.of(first, second), null);

    assertThat(merged.user().orElseThrow().getAs()).isEqualTo("first");
    assertThat(merged.cluster().orElseThrow().getServer()).isEqualTo("https://127.0.0.1:1");
  }

  private File file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content).toFile();
  }

  private Kubeconfig write(String context, int port, String user) throws IOException {
    return new Kubeconfig(
        Files.writeString(folder.resolve("config"), TWO_CLUSTERS.formatted(context, port, user)));
  }
}

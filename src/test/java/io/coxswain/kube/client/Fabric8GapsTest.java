package io.coxswain.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.tls.SelfSignedCertificate;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Records what fabric8 does not do with a kubeconfig. If an upgrade of fabric8 fails one of these
 * tests, delete the test and see whether the code that fills the gap can go too.
 */
class Fabric8GapsTest {
  @TempDir Path folder;

  @Test
  void itIgnoresATokenFile() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), "abc");

    assertThat(load("{tokenFile: " + token + "}").getAutoOAuthToken()).isNull();
  }

  @Test
  void itIgnoresImpersonation() throws IOException {
    assertThat(load("{token: t, as: robot}").getImpersonateUsername()).isNull();
  }

  @Test
  void itTakesAnEllipticKeyInPkcs8ForRsa() throws IOException {
    String pem = SelfSignedCertificate.forServer(List.of()).key();
    Path key = Files.writeString(folder.resolve("key"), pem);

    assertThat(load("{client-key: " + key + "}").getClientKeyAlgo()).isNotEqualTo("EC");
  }

  @Test
  void itRunsAPluginWithoutExecInfoAtEveryRefreshEvenIfTheTokenIsValid() throws IOException {
    Path runs = folder.resolve("runs");
    Path plugin =
        Files.writeString(
            folder.resolve("plugin"),
            """
            echo "info=$KUBERNETES_EXEC_INFO" >> %s
            echo '{"apiVersion": "v", "status":
              {"token": "t", "expirationTimestamp": "9999-01-01T00:00:00Z"}}'
            """
                .formatted(runs));

    load("{exec: {apiVersion: v, command: sh, args: [" + plugin + "]}}").refresh();

    assertThat(Files.readAllLines(runs)).hasSizeGreaterThan(1).containsOnly("info=");
  }

  private Config load(String user) throws IOException {
    String kubeconfig =
        """
        current-context: c
        contexts: [{name: c, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
        users: [{name: u, user: %s}]
        """
            .formatted(user);
    return Config.fromKubeconfig(Files.writeString(folder.resolve("config"), kubeconfig).toFile());
  }
}

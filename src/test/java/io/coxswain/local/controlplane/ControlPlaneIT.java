package io.coxswain.local.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.Scripts;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControlPlaneIT {
  private final KubeBinaries binaries = KubeBinaries.locate(System.err::println);

  @Test
  void servesItsOwnerEnforcesRolesAndLeavesNothingBehind() throws IOException {
    ControlPlane plane = ControlPlane.start(binaries);
    try (plane;
        KubernetesClient admin = plane.connect()) {
      assertThat(permissions(plane.kubeconfig())).isEqualTo("rw-------");
      assertThat(permissions(plane.directory())).isEqualTo("rwx------");

      var account = new ServiceAccountBuilder().withNewMetadata().withName("guest").and().build();
      admin.resource(account).create();
      Config config = plane.clientConfig();
      config.setOauthToken(
          admin.serviceAccounts().withName("guest").tokenRequest().getStatus().getToken());
      try (KubernetesClient guest = new KubernetesClientBuilder().withConfig(config).build()) {
        assertThatThrownBy(() -> guest.pods().list())
            .hasMessageContaining("system:serviceaccount:default:guest\" cannot list");
      }
    }
    assertThat(plane.directory()).doesNotExist();
    assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), plane.port()).close())
        .isInstanceOf(ConnectException.class);
  }

  @Test
  void aProgramThatCannotStartIsQuoted(@TempDir Path bin) throws IOException {
    Path broken = Scripts.write(bin.resolve("kube-apiserver"), "echo unknown flag; exit 2");

    assertThatThrownBy(
            () -> ControlPlane.start(new KubeBinaries(binaries.etcd(), broken, Optional.empty())))
        .isInstanceOf(LocalModeException.class)
        .hasMessageContainingAll("kube-apiserver exited with code 2", "unknown flag");
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}

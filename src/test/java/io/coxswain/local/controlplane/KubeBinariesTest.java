package io.coxswain.local.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeBinariesTest {
  /** Records its arguments, and fills the prefix, which is the fourth. */
  private static final String INSTALLER =
      """
      echo "$@" >> "$0.calls"
      mkdir -p "$4/bin"
      for name in etcd kube-apiserver kubectl; do cp "$0" "$4/bin/$name"; done
      """;

  @TempDir Path home;
  private final List<String> progress = new CopyOnWriteArrayList<>();

  @Test
  void kubebuilderAssetsComeBeforeThePath() throws IOException {
    Path etcd = Scripts.write(home.resolve("assets/etcd"), "");
    Scripts.write(home.resolve("bin/etcd"), "");
    Path server = Scripts.write(home.resolve("bin/kube-apiserver"), "");

    assertThat(locate()).isEqualTo(new KubeBinaries(etcd, server, Optional.empty()));
    assertThat(progress).isEmpty();
  }

  @Test
  void callersAtTheSameTimeShareOneInstallFromCondaForge() throws IOException {
    Scripts.write(home.resolve("bin/conda"), INSTALLER);

    CompletableFuture<KubeBinaries> other = CompletableFuture.supplyAsync(this::locate);
    KubeBinaries binaries = locate();

    assertThat(binaries).isEqualTo(other.join());
    assertThat(binaries.etcd()).startsWithRaw(home.resolve(".cache/coxswain"));
    assertThat(Files.readAllLines(home.resolve("bin/conda.calls")))
        .singleElement()
        .asString()
        .contains("--override-channels --channel conda-forge", "kubernetes-server=1.34.3");
    assertThat(progress).anyMatch(line -> line.startsWith("Installing"));
  }

  @Test
  void aFailedInstallIsReportedAndThenRedoneFromScratch() throws IOException {
    Scripts.write(
        home.resolve("bin/mamba"), INSTALLER + "touch \"$4/bin/junk\"; echo disk full; exit 1");
    assertThatThrownBy(this::locate)
        .hasMessageContainingAll("mamba could not install", "disk full");

    Scripts.write(home.resolve("bin/mamba"), INSTALLER);

    assertThat(locate().etcd().resolveSibling("junk")).doesNotExist();
  }

  @Test
  void withNothingToUseTheMessageSaysWhatToInstall() {
    assertThatThrownBy(this::locate)
        .isInstanceOf(LocalModeException.class)
        .hasMessageContainingAll(
            "micromamba", "etcd and kube-apiserver on PATH", "KUBEBUILDER_ASSETS");
  }

  private KubeBinaries locate() {
    return KubeBinaries.locate(
        Map.of(
            "HOME", home.toString(),
            "PATH", home.resolve("bin").toString(),
            "KUBEBUILDER_ASSETS", home.resolve("assets").toString()),
        progress::add);
  }
}

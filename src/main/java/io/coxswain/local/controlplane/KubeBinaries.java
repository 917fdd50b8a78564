package io.coxswain.local.controlplane;

import io.coxswain.local.LocalModeException;
import io.coxswain.local.host.CondaInstaller;
import io.coxswain.local.host.SearchPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds etcd, kube-apiserver and kubectl on this machine, and installs them if necessary. */
public record KubeBinaries(Path etcd, Path apiServer, Optional<Path> kubectl) {
  private static final String VERSION = "1.34.3";
  private static final CondaInstaller.Environment PACKAGES =
      new CondaInstaller.Environment(
          "kubernetes-" + VERSION,
          List.of("kubernetes-server=" + VERSION, "kubernetes-client=" + VERSION, "etcd"),
          "put etcd and kube-apiserver on PATH, or in the directory that KUBEBUILDER_ASSETS names");

  /**
   * Looks in KUBEBUILDER_ASSETS and then on PATH. If they are in neither, installs from
   * conda-forge.
   */
  public static KubeBinaries locate(Consumer<String> progress) {
    return locate(System.getenv(), progress);
  }

  static KubeBinaries locate(Map<String, String> variables, Consumer<String> progress) {
    SearchPath path =
        SearchPath.parse(
            variables.getOrDefault("KUBEBUILDER_ASSETS", "")
                + ":"
                + variables.getOrDefault("PATH", ""));
    return on(path).orElseGet(() -> install(new CondaInstaller(variables, progress)));
  }

  private static KubeBinaries install(CondaInstaller conda) {
    Path bin = conda.install(PACKAGES);
    return on(new SearchPath(List.of(bin)))
        .orElseThrow(
            () ->
                new LocalModeException(
                    "etcd or kube-apiserver is missing from %s. Delete that directory and try again"
                        .formatted(bin.getParent())));
  }

  private static Optional<KubeBinaries> on(SearchPath path) {
    return path.find("etcd")
        .flatMap(
            etcd ->
                path.find("kube-apiserver")
                    .map(apiServer -> new KubeBinaries(etcd, apiServer, path.find("kubectl"))));
  }
}

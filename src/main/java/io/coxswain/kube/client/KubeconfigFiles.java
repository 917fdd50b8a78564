package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.NamedExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Kubeconfig files as fabric8 merges them, with the entries that the chosen context names. */
final class KubeconfigFiles {
  private static final String PLUGIN_EXTENSION = "client.authentication.k8s.io/exec";

  private final Config config = Config.empty();
  private final List<io.fabric8.kubernetes.api.model.Config> files;
  private final IdentityHashMap<AuthInfo, ExecConfig> plugins = new IdentityHashMap<>();

  /** The context is the files' current one if it is null. */
  KubeconfigFiles(List<File> paths, @Nullable String context) {
    files = paths.stream().map(KubeConfigUtils::parseConfig).toList();
    // Merging would run the plugin, so the plugins are taken out first.
    entries(file -> file.getUsers())
        .map(NamedAuthInfo::getUser)
        .filter(user -> user != null && user.getExec() != null)
        .forEach(
            user -> {
              plugins.put(user, user.getExec());
              user.setExec(null);
            });
    KubeConfigUtils.merge(
        config, context, files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
  }

  Config config() {
    return config;
  }

  Optional<AuthInfo> user() {
    return chosen(
        entries(file -> file.getUsers()),
        NamedAuthInfo::getName,
        NamedAuthInfo::getUser,
        context -> context.getContext().getUser());
  }

  Optional<Cluster> cluster() {
    return chosen(
        entries(file -> file.getClusters()),
        NamedCluster::getName,
        NamedCluster::getCluster,
        context -> context.getContext().getCluster());
  }

  Optional<ExecCredentialPlugin> plugin() {
    return user()
        .map(plugins::get)
        .map(
            exec ->
                new ExecCredentialPlugin(
                    exec,
                    config.getFileWithAuthInfo().toPath().toAbsolutePath(),
                    cluster().map(this::describe).orElseGet(Json::object)));
  }

  /** The cluster as Kubernetes' ExecCredential describes it. */
  private JsonNode describe(Cluster cluster) {
    ObjectNode info =
        Json.object()
            .put("server", cluster.getServer())
            .put("tls-server-name", cluster.getTlsServerName())
            .put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify())
            .put("proxy-url", cluster.getProxyUrl())
            .put("certificate-authority-data", cluster.getCertificateAuthorityData());
    if (cluster.getCertificateAuthorityData() == null && config.getCaCertFile() != null) {
      try {
        info.put("certificate-authority-data", Files.readAllBytes(Path.of(config.getCaCertFile())));
      } catch (IOException e) {
        throw new StartupException("cannot read the authority " + config.getCaCertFile(), e);
      }
    }
    requireNonNullElse(cluster.getExtensions(), List.<NamedExtension>of()).stream()
        .filter(extension -> PLUGIN_EXTENSION.equals(extension.getName()))
        .forEach(each -> info.set("config", Json.MAPPER.valueToTree(each.getExtension())));
    return info.removeNulls();
  }

  private <T> Stream<T> entries(Function<io.fabric8.kubernetes.api.model.Config, List<T>> list) {
    return files.stream().map(list).filter(Objects::nonNull).flatMap(List::stream);
  }

  /** The first file that has an entry of the name wins, as in kubectl. */
  private <N, T> Optional<T> chosen(
      Stream<N> entries,
      Function<N, String> nameOf,
      Function<N, T> valueOf,
      Function<NamedContext, String> wanted) {
    return Optional.ofNullable(config.getCurrentContext())
        .map(wanted)
        .flatMap(
            name ->
                entries
                    .filter(entry -> name.equals(nameOf.apply(entry)))
                    .map(valueOf)
                    .filter(Objects::nonNull)
                    .findFirst());
  }
}

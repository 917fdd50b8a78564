package io.coxswain.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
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
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Merges kubeconfig files with fabric8, without letting it run a credential plugin.
 *
 * <p>fabric8's merge runs the plugin as a side effect, in a way that {@link ExecCredentialPlugin}
 * exists to avoid. It also drops the user and cluster entries, which {@link Kubeconfig} needs for
 * the fields that fabric8 ignores.
 */
final class KubeconfigFiles {
  private static final String PLUGIN_EXTENSION = "client.authentication.k8s.io/exec";

  private final Config config = Config.empty();
  private final Map<String, AuthInfo> users = new HashMap<>();
  private final Map<String, Cluster> clusters = new HashMap<>();
  private final IdentityHashMap<AuthInfo, ExecConfig> plugins = new IdentityHashMap<>();

  /** Selects the named context, or the files' current context if the name is null. */
  KubeconfigFiles(List<File> paths, @Nullable String context) {
    var files =
        paths.stream()
            .map(KubeConfigUtils::parseConfig)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new);
    // As in kubectl, the first file that has an entry of a name wins.
    for (var file : files) {
      requireNonNullElse(file.getUsers(), List.<NamedAuthInfo>of()).forEach(this::addUser);
      requireNonNullElse(file.getClusters(), List.<NamedCluster>of())
          .forEach(entry -> clusters.putIfAbsent(entry.getName(), entry.getCluster()));
    }
    KubeConfigUtils.merge(config, context, files);
  }

  /** Takes the plugin out of the entry, so that the merge does not run it. */
  private void addUser(NamedAuthInfo entry) {
    AuthInfo user = entry.getUser();
    if (user != null) {
      users.putIfAbsent(entry.getName(), user);
      plugins.put(user, user.getExec());
      user.setExec(null);
    }
  }

  Config config() {
    return config;
  }

  Optional<AuthInfo> user() {
    return context().map(Context::getUser).map(users::get);
  }

  Optional<Cluster> cluster() {
    return context().map(Context::getCluster).map(clusters::get);
  }

  Optional<ExecCredentialPlugin> plugin() {
    return user()
        .map(plugins::get)
        .map(
            exec ->
                new ExecCredentialPlugin(
                    exec,
                    config.getFileWithAuthInfo().toPath().toAbsolutePath(),
                    cluster().map(this::clusterInfo).orElseGet(Json::object)));
  }

  /**
   * Describes the cluster to a plugin, in the form of {@code spec.cluster} in an ExecCredential.
   */
  private JsonNode clusterInfo(Cluster cluster) {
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

  private Optional<Context> context() {
    return Optional.ofNullable(config.getCurrentContext()).map(NamedContext::getContext);
  }
}

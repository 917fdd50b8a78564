package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ExecCredentialPlugin.Credential;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the cluster is, and who we are to it. Its methods block, and run one at a time. */
public final class Kubeconfig {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

  /** Credentials are looked at once a minute, so this is the last sure chance to renew one. */
  private static final Duration RENEW_AHEAD = Duration.ofSeconds(90);

  private record Issued(ExecCredentialPlugin plugin, Credential credential) {}

  private final @Nullable Path file;
  private @Nullable Issued issued;

  /** With no file it uses KUBECONFIG, then the user's own file, then the pod's service account. */
  public Kubeconfig(@Nullable Path file) {
    this.file = file;
  }

  /** Reads files, and may run a credential plugin. */
  synchronized Config load() {
    KubeconfigFiles files = read(null);
    Config config = withCredentials(files);
    ProxySettings.configure(config, files.cluster().map(Cluster::getProxyUrl).orElse(null));
    if (isEllipticPkcs8(clientKey(config))) {
      config.setClientKeyAlgo("EC");
    }
    return config;
  }

  /**
   * Stays with the context in use, or another cluster's token would be sent to this one.
   *
   * @param rejected the server has refused the credential, so a plugin must issue a new one
   */
  synchronized Config reload(Config inUse, boolean rejected) {
    NamedContext context = inUse.getCurrentContext();
    if (rejected) {
      issued = null;
    }
    Config config = withCredentials(read(context == null ? null : context.getName()));
    if (!config.getMasterUrl().equals(inUse.getMasterUrl())) {
      throw new StartupException(
          "the kubeconfig now names another server; restart to serve that one");
    }
    return config;
  }

  private KubeconfigFiles read(@Nullable String context) {
    if (file != null && !Files.isReadable(file)) {
      throw new StartupException("cannot read the kubeconfig " + file);
    }
    List<File> paths =
        file != null
            ? List.of(file.toFile())
            : Config.getKubeconfigFilenames().stream()
                .map(File::new)
                .filter(path -> path.isFile() && path.length() > 0)
                .toList();
    try {
      return new KubeconfigFiles(paths, context);
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds secrets.
      throw new StartupException(
          "the kubeconfig is not valid; check it with kubectl config view", e);
    }
  }

  private Config withCredentials(KubeconfigFiles files) {
    Config config = files.config();
    if (config.getCurrentContext() == null) {
      if (file == null && System.getenv("KUBERNETES_SERVICE_HOST") != null) {
        return Config.autoConfigure(null);
      }
      throw new StartupException(
          "no cluster is configured. Point KUBECONFIG at a kubeconfig that has a current context,"
              + " or try coxswain local, which needs no cluster");
    }
    if (file == null) {
      Config.configFromSysPropsOrEnvVars(config);
    }
    files.user().ifPresent(user -> addWhatFabric8Omits(config, user));
    if (requireNonNullElse(config.getAutoOAuthToken(), "").isEmpty()) {
      files.plugin().map(this::credentialOf).ifPresent(credential -> use(credential, config));
    }
    return config;
  }

  private Credential credentialOf(ExecCredentialPlugin plugin) {
    if (issued == null
        || !issued.plugin().equals(plugin)
        || !issued.credential().lastsUntil(Instant.now().plus(RENEW_AHEAD))) {
      issued = new Issued(plugin, plugin.run(ExecCredentialPlugin.TIMEOUT));
    }
    return issued.credential();
  }

  private static void use(Credential credential, Config config) {
    if (!credential.token().isEmpty()) {
      config.setAutoOAuthToken(credential.token());
    }
    if (!credential.key().isEmpty()) {
      config.setClientCertData(credential.certificate());
      config.setClientKeyData(credential.key());
      config.setClientKeyAlgo(Config.getKeyAlgorithm(null, credential.key()));
    }
  }

  private static void addWhatFabric8Omits(Config config, AuthInfo user) {
    if (!requireNonNullElse(user.getTokenFile(), "").isEmpty()) {
      Path tokenFile = config.getFileWithAuthInfo().toPath().resolveSibling(user.getTokenFile());
      config.setAutoOAuthToken(tokenIn(tokenFile));
    }
    if (!requireNonNullElse(user.getAs(), "").isEmpty()) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(
          requireNonNullElse(user.getAsGroups(), List.<String>of()).toArray(String[]::new));
    }
  }

  private static String tokenIn(Path file) {
    try {
      String token = Files.readString(file).strip();
      if (!token.matches("\\p{Graph}+")) {
        throw new StartupException("the token file " + file + " does not hold one token");
      }
      return token;
    } catch (IOException e) {
      throw new StartupException("cannot read the token file " + file, e);
    }
  }

  private static String clientKey(Config config) {
    String data = config.getClientKeyData();
    if (data != null) {
      return data.contains("-----")
          ? data
          : new String(Base64.getMimeDecoder().decode(data), UTF_8);
    }
    try {
      return config.getClientKeyFile() == null
          ? ""
          : Files.readString(Path.of(config.getClientKeyFile()));
    } catch (IOException e) {
      throw new StartupException("cannot read the client key " + config.getClientKeyFile(), e);
    }
  }

  /** This form does not name its algorithm in its header, and the client then assumes RSA. */
  private static boolean isEllipticPkcs8(String pem) {
    Matcher key = PKCS8.matcher(pem);
    if (!key.find()) {
      return false;
    }
    try {
      KeyFactory.getInstance("EC")
          .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(key.group(1))));
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}

package io.coxswain.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.kube.StartupException;
import io.coxswain.kube.client.ExecCredentialPlugin.Credential;
import io.coxswain.text.MessageText;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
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

/**
 * Loads the API server's address and our credentials into a fabric8 {@link Config}.
 *
 * <p>fabric8 finds, parses and merges the files, reads a pod's service account, and applies the
 * {@code KUBERNETES_*} variables. This class adds only what fabric8 lacks, and each addition says
 * why. {@code Fabric8GapsTest} fails once a new release of fabric8 closes one of those gaps.
 *
 * <p>Its methods block, so they must not run on an event loop. They are synchronized.
 */
public final class Kubeconfig {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

  /** Credentials are reloaded once a minute, so a shorter margin could miss the expiry. */
  private static final Duration RENEW_BEFORE_EXPIRY = Duration.ofSeconds(90);

  private record CachedCredential(ExecCredentialPlugin plugin, Credential credential) {}

  private final @Nullable Path file;
  private final @Nullable String chosenContext;
  private @Nullable CachedCredential cached;

  /**
   * Reads the given file. If that is null, it tries {@code KUBECONFIG}, then {@code
   * ~/.kube/config}, and then the pod's service account.
   */
  public Kubeconfig(@Nullable Path file) {
    this(file, null);
  }

  /** Uses the named context, or the files' current one if the name is null. */
  public Kubeconfig(@Nullable Path file, @Nullable String context) {
    this.file = file;
    this.chosenContext = context;
  }

  /** Reads the files, and runs the credential plugin if the user has one. */
  synchronized Config load() {
    KubeconfigFiles files = read(chosenContext);
    NamedContext found = files.config().getCurrentContext();
    // fabric8 falls back to the current context, which may be of another cluster.
    if (chosenContext != null && (found == null || !chosenContext.equals(found.getName()))) {
      throw new StartupException(
          "the kubeconfig has no context " + MessageText.quote(chosenContext));
    }
    Config config = configOf(files);
    ProxySettings.configure(config, files.cluster().map(Cluster::getProxyUrl).orElse(null));
    if (isPkcs8EcKey(readClientKey(config))) {
      config.setClientKeyAlgo("EC");
    }
    return config;
  }

  /**
   * Reads the credentials again. It keeps to the context that is in use even if the file's current
   * context has changed, because otherwise one cluster would be sent the token of another. {@link
   * Config#refresh} cannot be used, since it runs the plugin in fabric8's way.
   *
   * @param rejected whether the server has refused the credential, so that a plugin must issue a
   *     new one even if the old one has not expired
   */
  synchronized Config reload(Config current, boolean rejected) {
    NamedContext context = current.getCurrentContext();
    if (rejected) {
      cached = null;
    }
    Config config = configOf(read(context == null ? null : context.getName()));
    if (!config.getMasterUrl().equals(current.getMasterUrl())) {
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

  private Config configOf(KubeconfigFiles files) {
    Config config = files.config();
    if (config.getCurrentContext() == null) {
      if (file == null && System.getenv("KUBERNETES_SERVICE_HOST") != null) {
        // In a pod, fabric8 reads the service account's token, CA and namespace.
        return Config.autoConfigure(null);
      }
      throw new StartupException(
          "no cluster is configured. Point KUBECONFIG at a kubeconfig that has a current context,"
              + " or try coxswain local, which needs no cluster");
    }
    if (file == null) {
      Config.configFromSysPropsOrEnvVars(config);
    }
    files.user().ifPresent(user -> applyTokenFile(user, config));
    files.user().ifPresent(user -> applyImpersonation(user, config));
    if (requireNonNullElse(config.getAutoOAuthToken(), "").isEmpty()) {
      files
          .plugin()
          .map(this::credentialOf)
          .ifPresent(credential -> applyCredential(credential, config));
    }
    return config;
  }

  /**
   * Runs the plugin only if its last credential is about to expire. fabric8 does not read the
   * expiry, and would run the plugin at every reload.
   */
  private Credential credentialOf(ExecCredentialPlugin plugin) {
    if (cached == null
        || !cached.plugin().equals(plugin)
        || !cached.credential().isValidAt(Instant.now().plus(RENEW_BEFORE_EXPIRY))) {
      cached = new CachedCredential(plugin, plugin.run(ExecCredentialPlugin.TIMEOUT));
    }
    return cached.credential();
  }

  private static void applyCredential(Credential credential, Config config) {
    if (!credential.token().isEmpty()) {
      config.setAutoOAuthToken(credential.token());
    }
    if (!credential.key().isEmpty()) {
      config.setClientCertData(credential.certificate());
      config.setClientKeyData(credential.key());
      config.setClientKeyAlgo(Config.getKeyAlgorithm(null, credential.key()));
    }
  }

  /** fabric8 ignores {@code tokenFile}. A relative path starts at the kubeconfig, as in kubectl. */
  private static void applyTokenFile(AuthInfo user, Config config) {
    if (!requireNonNullElse(user.getTokenFile(), "").isEmpty()) {
      Path tokenFile = config.getFileWithAuthInfo().toPath().resolveSibling(user.getTokenFile());
      config.setAutoOAuthToken(readToken(tokenFile));
    }
  }

  /**
   * fabric8 ignores {@code as} and {@code as-groups}, which would give us the wrong user's rights.
   */
  private static void applyImpersonation(AuthInfo user, Config config) {
    if (!requireNonNullElse(user.getAs(), "").isEmpty()) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(
          requireNonNullElse(user.getAsGroups(), List.<String>of()).toArray(String[]::new));
    }
  }

  private static String readToken(Path file) {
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

  private static String readClientKey(Config config) {
    if (config.getClientKeyData() == null && config.getClientKeyFile() == null) {
      return "";
    }
    try (InputStream key =
        CertUtils.getInputStreamFromDataOrFile(
            config.getClientKeyData(), config.getClientKeyFile())) {
      return new String(key.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new StartupException("cannot read the client key " + config.getClientKeyFile(), e);
    }
  }

  /**
   * Detects an elliptic-curve key in PKCS#8 form. fabric8 takes the algorithm from the PEM header,
   * which in this form names none. It then assumes RSA, and fails with "Invalid DER".
   */
  private static boolean isPkcs8EcKey(String pem) {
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

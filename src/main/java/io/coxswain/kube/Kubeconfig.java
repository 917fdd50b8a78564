package io.coxswain.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the cluster is, and who we are to it.
 *
 * @param file if null, KUBECONFIG, then the user's own file, then the pod's service account
 */
public record Kubeconfig(@Nullable Path file) {
  private static final Pattern PKCS8 =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

  /** Blocks: it reads files, and may run a credential plugin. */
  Config load() {
    Config config = read(null);
    // As in kubectl, a proxy from the environment is not used to reach this machine.
    Stream<String> direct = Arrays.stream(requireNonNullElse(config.getNoProxy(), new String[0]));
    config.setNoProxy(
        Stream.concat(direct, Stream.of("127.0.0.1", "localhost")).toArray(String[]::new));
    if (isEllipticPkcs8(clientKey(config))) {
      config.setClientKeyAlgo("EC");
    }
    return config;
  }

  /** Stays with the context in use, or another cluster's token would be sent to this one. */
  Config reload(Config inUse) {
    NamedContext context = inUse.getCurrentContext();
    Config config = read(context == null ? null : context.getName());
    if (!config.getMasterUrl().equals(inUse.getMasterUrl())) {
      throw new StartupException(
          "the kubeconfig now names another server; restart to serve that one");
    }
    return config;
  }

  private Config read(@Nullable String context) {
    if (file != null && !Files.isReadable(file)) {
      throw new StartupException("cannot read the kubeconfig " + file);
    }
    Config config;
    try {
      config =
          file == null
              ? Config.autoConfigure(context)
              : Config.fromKubeconfig(context, file.toFile());
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds secrets.
      throw new StartupException(
          "the kubeconfig is not valid; check it with kubectl config view", e);
    }
    boolean inPod = file == null && System.getenv("KUBERNETES_SERVICE_HOST") != null;
    if (config.getCurrentContext() == null && !inPod) {
      throw new StartupException(
          "no cluster is configured. Point KUBECONFIG at a kubeconfig that has a current context,"
              + " or try coxswain local, which needs no cluster");
    }
    userOf(config).ifPresent(user -> addWhatFabric8Omits(config, user));
    return config;
  }

  private static Optional<AuthInfo> userOf(Config config) {
    if (config.getCurrentContext() == null || config.getFileWithAuthInfo() == null) {
      return Optional.empty();
    }
    String name = config.getCurrentContext().getContext().getUser();
    return KubeConfigUtils.parseConfig(config.getFileWithAuthInfo()).getUsers().stream()
        .filter(user -> Objects.equals(user.getName(), name))
        .findFirst()
        .map(NamedAuthInfo::getUser);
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
